; error: 8:3: phi
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i32 [1, %then]
  ret i32 %r
}
