; flags: -disable-rule=mem2reg.copy
; fires: mem.set mem.copy mem.move mem.atomic
; run: @overlap(0xEE, 0x01020304) == 0xEEEEEE0102030404
; run: @nand(12, 10) == -9
define i64 @overlap(i8 %fill, i32 %word) {
  %a = alloca [16 x i8], align 8
  %b = alloca i32
  store i32 %word, ptr %b
  call void @llvm.memset.p0.i32(ptr %a, i8 %fill, i32 13, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %a, ptr %b, i32 4, i1 false)
  %next = getelementptr i8, ptr %a, i32 1
  call void @llvm.memmove.p0.p0.i32(ptr %next, ptr %a, i32 7, i1 false)
  %r = load i64, ptr %a
  ret i64 %r
}
define i32 @nand(i32 %a, i32 %b) {
  %p = alloca i32
  store atomic i32 %a, ptr %p seq_cst, align 4
  %old = atomicrmw nand ptr %p, i32 %b seq_cst
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}
