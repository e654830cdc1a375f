; honours: naked
; lacks: push
; run: @bare(4) == 5
; targets: x86_64
define i32 @bare(i32 %x) naked noinline "frame-pointer"="all" {
  call void asm sideeffect "leal 1(%rdi), %eax; ret", ""()
  unreachable
}
