; A swap would write to read-only memory.
; targets: x86_64
; flags: -mattr=+avx,+cx16
; run: @read() == 0x50000000000000006
@fixed = constant i128 u0x50000000000000006, align 16

define i128 @read() {
  %value = load atomic volatile i128, ptr @fixed seq_cst, align 16
  ret i128 %value
}
