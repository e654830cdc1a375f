; targets: x86_64
; flags: -mattr=+cx16
; run: @add_with_carry(0xFFFFFFFFFFFFFFFF, 1) == 0x10000000000000000
; run: @swap_if(0x500000000000000007, 0x500000000000000007) == 9
; run: @swap_if(0x500000000000000007, 7) == 0x500000000000000007
@cell = internal global i128 0, align 16

define i128 @add_with_carry(i128 %a, i128 %b) {
  store atomic i128 %a, ptr @cell seq_cst, align 16
  %old = atomicrmw add ptr @cell, i128 %b seq_cst, align 16
  %r = load atomic i128, ptr @cell acquire, align 16
  ret i128 %r
}

define i128 @swap_if(i128 %value, i128 %expected) {
  store i128 %value, ptr @cell
  %old = cmpxchg ptr @cell, i128 %expected, i128 9 seq_cst seq_cst, align 16
  %r = load i128, ptr @cell
  ret i128 %r
}
