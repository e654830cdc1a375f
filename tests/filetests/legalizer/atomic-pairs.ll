; targets: aarch64 x86_64
; run: @add(0xFFFFFFFFFFFFFFFF, 1) == 0x10000000000000000
; run: @swap(0x10000000000000002, 0x10000000000000002) == 0x70000000000000009
; run: @swap(0x10000000000000002, 0x30000000000000002) == 0x10000000000000002
; run: @swap(0x10000000000000002, 0x10000000000000003) == 0x10000000000000002
@cell = global i128 0, align 16

define i128 @add(i128 %start, i128 %step) {
  store atomic i128 %start, ptr @cell seq_cst, align 16
  %old = atomicrmw add ptr @cell, i128 %step seq_cst
  %new = load atomic i128, ptr @cell seq_cst, align 16
  ret i128 %new
}

define i128 @swap(i128 %start, i128 %expected) {
  store i128 %start, ptr @cell
  %outcome = cmpxchg ptr @cell, i128 %expected, i128 u0x70000000000000009 seq_cst seq_cst
  %new = load i128, ptr @cell
  ret i128 %new
}
