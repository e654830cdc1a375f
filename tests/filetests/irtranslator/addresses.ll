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
; expect:   %i.passed:i32 in $rdi = G_ARGUMENTS
; expect:   %i:i8 = G_TRUNC %i.passed
; expect:   G_STORE.i32 i32 77, %stack.rows + 44
; expect:   %p.1:i64 = G_SEXT %i
; expect:   %p.2:i64 = G_MUL %p.1, i64 12
; expect:   %p.3:i64 = G_PTR_ADD %stack.rows, %p.2
; expect:   %p:i64 = G_PTR_ADD %p.3, i64 8
; expect:   %v:i32 = G_LOAD.i32 %p
; expect:   G_RET %v in $rax
