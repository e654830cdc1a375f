; stop-after: irtranslator
; fires: translate stack.alloca gep.const gep.index
; run: @field(3) == 77
define i32 @field(i8 %i) {
  %rows = alloca [4 x { i8, i32, i32 }]
  %last = getelementptr [4 x { i8, i32, i32 }], ptr %rows, i32 0, i32 3, i32 2
  store i32 77, ptr %last
  %p = getelementptr { i8, i32, i32 }, ptr %rows, i8 %i, i32 2
  %v = load i32, ptr %p
  ret i32 %v
}
; expect: ; @field after irtranslator
; expect: bb.0:
; expect:   %0:i32 in $rdi = G_ARGUMENTS
; expect:   %1:i8 = G_TRUNC %0
; expect:   G_STORE.i32 i32 77, %stack.0 + 44
; expect:   %8:i64 = G_SEXT %1
; expect:   %10:i64 = G_MUL %8, i64 12
; expect:   %11:i64 = G_PTR_ADD %stack.0, %10
; expect:   %13:i64 = G_PTR_ADD %11, i64 8
; expect:   %14:i32 = G_LOAD.i32 %13
; expect:   G_RET %14 in $rax
