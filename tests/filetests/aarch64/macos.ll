; targets: aarch64
; flags: -mtriple=arm64-apple-macos14
@own = thread_local global i32 1
declare void @unnamed(i32, ...)
declare void @packed([8 x i64], i8, i16, i32)

define void @calls() nounwind {
  %a = load i32, ptr @own
  call void (i32, ...) @unnamed(i32 %a, i32 2, float 3.0)
  call void @packed([8 x i64] poison, i8 1, i16 2, i32 3)
  ret void
}
; expect:  .arch_extension crc
; expect:  .build_version macos, 14, 0, 0
; expect:  .section __TEXT,__text,regular,pure_instructions
; expect:  .p2align 2
; expect:  .globl _calls
; expect: _calls:
; expect:  str x30, [sp, #-16]!
; expect:  sub sp, sp, #16
; expect:  adrp x0, _own@TLVPPAGE
; expect:  ldr x0, [x0, _own@TLVPPAGEOFF]
; expect:  ldr x1, [x0]
; expect:  blr x1
; expect:  ldr w0, [x0]
; expect:  fmov s0, #3.0
; expect:  fcvt d0, s0
; expect:  mov w1, #2
; expect:  str w1, [sp]
; expect:  str d0, [sp, #8]
; expect:  bl _unnamed
; expect:  mov w8, #1
; expect:  strb w8, [sp]
; expect:  mov w8, #2
; expect:  strh w8, [sp, #2]
; expect:  mov w8, #3
; expect:  str w8, [sp, #4]
; expect:  bl _packed
; expect:  add sp, sp, #16
; expect:  ldr x30, [sp], #16
; expect:  ret
; expect:  .section __DATA,__thread_data,thread_local_regular
; expect:  .p2align 2
; expect: "_own$tlv$init":
; expect:  .ascii "\001"
; expect:  .zero 3
; expect:  .section __DATA,__thread_vars,thread_local_variables
; expect:  .p2align 3
; expect:  .globl _own
; expect: _own:
; expect:  .quad __tlv_bootstrap
; expect:  .ascii "\000\000\000\000\000\000\000\000"
; expect:  .quad "_own$tlv$init"
; expect:  .subsections_via_symbols
