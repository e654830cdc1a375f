; fires: layout.chains regalloc.reuse
; run: @length(0) == 3
; run: @length(3) == 0
@text = constant [4 x i8] c"abc\00"
@cells = global [8 x i64] zeroinitializer

define i32 @length(i32 %start) {
entry:
  call void @llvm.memset.p0.i32(ptr @cells, i8 0, i32 48, i1 false)
  br label %test
test:
  %at = phi i32 [ %start, %entry ], [ %next, %step ]
  %place = getelementptr i8, ptr @text, i32 %at
  %letter = load i8, ptr %place
  %ends = icmp eq i8 %letter, 0
  br i1 %ends, label %done, label %step
step:
  %next = add i32 %at, 1
  br label %test
done:
  %r = sub i32 %at, %start
  ret i32 %r
}
; expect:
