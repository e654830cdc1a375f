; targets: riscv64
; honours: target-abi
; has: fmv.d.x
define double @twice(double %x) {
  %sum = fadd double %x, %x
  ret double %sum
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"target-abi", !"lp64"}
