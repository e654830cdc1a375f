; error: 8:3: not defined on every path
define i32 @f(i1 %c) {
  br i1 %c, label %then, label %end
then:
  %r = add i32 1, 2
  br label %end
end:
  ret i32 %r
}
