; targets: x86_64 aarch64 armv7 wasm32
; honours: cf-protection-branch cf-protection-return nocf_check
; flags: -min-jump-table-entries=2 -disable-rule=switch.bits
; fires: frame.branch-target
declare i32 @mark() returns_twice
declare void @may_throw()
declare i32 @personality(...)

define i32 @table(i32 %x) nounwind {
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

define void @comes_back() nounwind {
  %again = call i32 @mark()
  ret void
}

define void @lands() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad {ptr, i32} cleanup
  ret void
done:
  ret void
}

define void @leaves_by(ptr %f) nounwind {
  tail call void %f()
  ret void
}

define void @unmarked() nounwind nocf_check {
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
!1 = !{i32 8, !"cf-protection-return", i32 1}
; expect:  .section .text,"ax",%progbits
; expect:  .p2align 4, 0xcc
; expect:  .globl table
; expect:  .type table,%function
; expect: table:
; expect:  endbr64
; expect:  cmpl $3, %edi
; expect:  ja .LBB3_1
; expect:  movl %edi, %edi
; expect:  leaq .LJTI8(%rip), %rax
; expect:  movslq (%rax,%rdi,4), %rdi
; expect:  addq %rax, %rdi
; expect:  jmp *%rdi
; expect: .LBB3_3:
; expect: .Ltmp9:
; expect:  endbr64
; expect:  movl $5, %eax
; expect:  retq
; expect: .LBB3_2:
; expect: .Ltmp10:
; expect:  endbr64
; expect:  movl $9, %eax
; expect:  retq
; expect: .LBB3_4:
; expect: .Ltmp11:
; expect:  endbr64
; expect:  movl $2, %eax
; expect:  retq
; expect: .LBB3_1:
; expect:  xorl %eax, %eax
; expect:  retq
; expect:  .size table, .-table
; expect:  .p2align 4, 0xcc
; expect:  .globl comes_back
; expect:  .type comes_back,%function
; expect: comes_back:
; expect:  endbr64
; expect:  subq $8, %rsp
; expect:  callq mark@PLT
; expect:  endbr64
; expect:  addq $8, %rsp
; expect:  retq
; expect:  .size comes_back, .-comes_back
; expect:  .p2align 4, 0xcc
; expect:  .globl lands
; expect:  .type lands,%function
; expect: lands:
; expect:  .cfi_startproc
; expect:  .cfi_personality 0x9b, .Lref18
; expect:  .cfi_lsda 0x1b, .Lexceptions17
; expect: .Ltmp12:
; expect:  endbr64
; expect:  subq $8, %rsp
; expect:  .cfi_def_cfa 7, 16
; expect: .Ltmp13:
; expect:  callq may_throw@PLT
; expect: .Ltmp14:
; expect:  .cfi_remember_state
; expect:  addq $8, %rsp
; expect:  .cfi_def_cfa 7, 8
; expect:  retq
; expect:  .cfi_restore_state
; expect: .LBB5_2:
; expect: .Ltmp15:
; expect:  endbr64
; expect:  addq $8, %rsp
; expect:  .cfi_def_cfa 7, 8
; expect:  retq
; expect: .Ltmp16:
; expect:  .cfi_endproc
; expect:  .size lands, .-lands
; expect:  .p2align 4, 0xcc
; expect:  .globl leaves_by
; expect:  .type leaves_by,%function
; expect: leaves_by:
; expect:  endbr64
; expect:  movq %rdi, %r11
; expect:  jmp *%r11
; expect:  .size leaves_by, .-leaves_by
; expect:  .p2align 4, 0xcc
; expect:  .globl unmarked
; expect:  .type unmarked,%function
; expect: unmarked:
; expect:  retq
; expect:  .size unmarked, .-unmarked
; expect:  .section .note.gnu.property,"a",%note
; expect:  .p2align 3
; expect:  .ascii "\004\000\000\000\020\000\000\000\005\000\000\000GNU\000\002\000\000\300\004\000\000\000\003\000\000\000\000\000\000\000"
; expect:  .section .rodata,"a",%progbits
; expect:  .p2align 2
; expect: .LJTI8:
; expect:  .long .Ltmp9-.LJTI8
; expect:  .long .Ltmp10-.LJTI8
; expect:  .long .Ltmp9-.LJTI8
; expect:  .long .Ltmp11-.LJTI8
; expect:  .section .gcc_except_table,"a",%progbits
; expect:  .p2align 2
; expect: .Lexceptions17:
; expect:  .ascii "\377\233\252\200\200\000\003'"
; expect:  .long .Ltmp12-.Ltmp12
; expect:  .long .Ltmp13-.Ltmp12
; expect:  .long .Ltmp12-.Ltmp12
; expect:  .ascii "\000"
; expect:  .long .Ltmp13-.Ltmp12
; expect:  .long .Ltmp14-.Ltmp13
; expect:  .long .Ltmp15-.Ltmp12
; expect:  .ascii "\000"
; expect:  .long .Ltmp14-.Ltmp12
; expect:  .long .Ltmp16-.Ltmp14
; expect:  .long .Ltmp12-.Ltmp12
; expect:  .ascii "\000\000"
; expect:  .section .data.rel.ro,"aw",%progbits
; expect:  .p2align 3
; expect: .Lref18:
; expect:  .quad personality
; expect:  .section ".note.GNU-stack","",%progbits
