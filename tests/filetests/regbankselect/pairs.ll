; targets: armv7
; stop-after: regbankselect
; fires: bank.arm.merge bank.arm.unmerge bank.arm.resize bank.arm.convert
; run: @grow(0x4000000000000000, 1.5, 3) == 0x401A000000000000
define i64 @grow(i64 %bits, float %x, i32 %n) {
  %a = bitcast i64 %bits to double
  %b = fpext float %x to double
  %c = sitofp i32 %n to double
  %ab = fadd double %a, %b
  %sum = fadd double %ab, %c
  %r = bitcast double %sum to i64
  ret i64 %r
}
; expect: x
