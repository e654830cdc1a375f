; targets: aarch64
; honours: branch-target-enforcement sign-return-address
; flags: -min-jump-table-entries=2 -disable-rule=switch.bits
declare i32 @mark() returns_twice
declare void @may_throw()
declare i32 @personality(...)

define i32 @table(i32 %x) nounwind #0 {
  switch i32 %x, label %e [i32 0, label %a i32 1, label %b i32 2, label %a i32 3, label %c]
a:
  ret i32 5
b:
  ret i32 9
c:
  ret i32 2
e:
  ret i32 0
}

define void @comes_back() nounwind #0 {
  %again = call i32 @mark()
  ret void
}

define void @lands() #0 personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad {ptr, i32} cleanup
  ret void
done:
  ret void
}

define void @leaves_by(ptr %f) nounwind #0 {
  tail call void %f()
  ret void
}
attributes #0 = { "branch-target-enforcement" "sign-return-address"="non-leaf" }
; expect:  .arch_extension crc
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 2
; expect:  .globl table
; expect:  .type table,%function
; expect: table:
; expect:  bti c
; expect:  cmp w0, #3
; expect:  b.hi .LBB3_1
; expect:  mov w0, w0
; expect:  adrp x1, .LJTI7
; expect:  add x1, x1, :lo12:.LJTI7
; expect:  ldrsw x0, [x1, x0, lsl #2]
; expect:  add x0, x1, x0
; expect:  br x0
; expect: .LBB3_3:
; expect: .Ltmp8:
; expect:  bti j
; expect:  mov w0, #5
; expect:  ret
; expect: .LBB3_2:
; expect: .Ltmp9:
; expect:  bti j
; expect:  mov w0, #9
; expect:  ret
; expect: .LBB3_4:
; expect: .Ltmp10:
; expect:  bti j
; expect:  mov w0, #2
; expect:  ret
; expect: .LBB3_1:
; expect:  mov w0, #0
; expect:  ret
; expect:  .size table, .-table
; expect:  .p2align 2
; expect:  .globl comes_back
; expect:  .type comes_back,%function
; expect: comes_back:
; expect:  bti c
; expect:  paciasp
; expect:  str x30, [sp, #-16]!
; expect:  bl mark
; expect:  bti j
; expect:  ldr x30, [sp], #16
; expect:  autiasp
; expect:  ret
; expect:  .size comes_back, .-comes_back
; expect:  .p2align 2
; expect:  .globl lands
; expect:  .type lands,%function
; expect: lands:
; expect:  .cfi_startproc
; expect:  .cfi_personality 0x9b, .Lref17
; expect:  .cfi_lsda 0x1b, .Lexceptions16
; expect: .Ltmp11:
; expect:  bti c
; expect:  paciasp
; expect:  .cfi_negate_ra_state
; expect:  str x30, [sp, #-16]!
; expect:  .cfi_def_cfa 31, 16
; expect:  .cfi_offset 30, -16
; expect: .Ltmp12:
; expect:  bl may_throw
; expect: .Ltmp13:
; expect:  .cfi_remember_state
; expect:  ldr x30, [sp], #16
; expect:  .cfi_def_cfa 31, 0
; expect:  .cfi_restore 30
; expect:  autiasp
; expect:  .cfi_negate_ra_state
; expect:  ret
; expect:  .cfi_restore_state
; expect: .LBB5_2:
; expect: .Ltmp14:
; expect:  bti j
; expect:  ldr x30, [sp], #16
; expect:  .cfi_def_cfa 31, 0
; expect:  .cfi_restore 30
; expect:  autiasp
; expect:  .cfi_negate_ra_state
; expect:  ret
; expect: .Ltmp15:
; expect:  .cfi_endproc
; expect:  .size lands, .-lands
; expect:  .p2align 2
; expect:  .globl leaves_by
; expect:  .type leaves_by,%function
; expect: leaves_by:
; expect:  bti c
; expect:  mov x9, x0
; expect:  mov x16, x9
; expect:  br x16
; expect:  .size leaves_by, .-leaves_by
; expect:  .section .rodata,"a",%progbits
; expect:  .p2align 2
; expect: .LJTI7:
; expect:  .long .Ltmp8-.LJTI7
; expect:  .long .Ltmp9-.LJTI7
; expect:  .long .Ltmp8-.LJTI7
; expect:  .long .Ltmp10-.LJTI7
; expect:  .section .gcc_except_table,"a",%progbits
; expect:  .p2align 2
; expect: .Lexceptions16:
; expect:  .ascii "\377\233\252\200\200\000\003'"
; expect:  .long .Ltmp11-.Ltmp11
; expect:  .long .Ltmp12-.Ltmp11
; expect:  .long .Ltmp11-.Ltmp11
; expect:  .ascii "\000"
; expect:  .long .Ltmp12-.Ltmp11
; expect:  .long .Ltmp13-.Ltmp12
; expect:  .long .Ltmp14-.Ltmp11
; expect:  .ascii "\000"
; expect:  .long .Ltmp13-.Ltmp11
; expect:  .long .Ltmp15-.Ltmp13
; expect:  .long .Ltmp11-.Ltmp11
; expect:  .ascii "\000\000"
; expect:  .section .data.rel.ro,"aw",%progbits
; expect:  .p2align 3
; expect: .Lref17:
; expect:  .quad personality
; expect:  .section ".note.GNU-stack","",%progbits
