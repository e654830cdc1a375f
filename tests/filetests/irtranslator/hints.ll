; stop-after: irtranslator
; flags: -O0
; fires: hint.nothing hint.expect hint.isconstant hint.lifetime hint.annotation hint.invariant hint.objectsize
; fires: hint.pcmarker hint.debug
; run: @hints(5) == 13
@note = private constant [2 x i8] c"a\00"

define i32 @hints(i32 %x) {
  %local = alloca [12 x i8]
  call void @llvm.lifetime.start.p0(ptr %local)
  %fixed = call ptr @llvm.invariant.start.p0(i64 12, ptr %local)
  call void @llvm.invariant.end.p0(ptr %fixed, i64 12, ptr %local)
  call void @llvm.assume(i1 true)
  call void @llvm.pcmarker(i32 7)
  call void @llvm.dbg.value(metadata i32 %x, metadata !{}, metadata !DIExpression())
  %inside = getelementptr i8, ptr %local, i32 4
  %left = call i32 @llvm.objectsize.i32.p0(ptr %inside, i1 false, i1 false, i1 false)
  %likely = call i32 @llvm.expect.i32(i32 %x, i32 1)
  %noted = call i32 @llvm.annotation.i32.p0(i32 %likely, ptr @note, ptr @note, i32 1)
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %chosen = select i1 %known, i32 0, i32 %noted
  %r = add i32 %chosen, %left
  ret i32 %r
}
; expect: ; @hints after irtranslator
; expect: bb.0:
; expect:   %x:i32 in $rdi = G_ARGUMENTS
; expect:   %r:i32 = G_ADD %x, i32 8
; expect:   G_RET %r in $rax
