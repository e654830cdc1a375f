; targets: armv7
; fires: mem.atomic.barriers
; run: @bump(0xFFFFFFFF) == 0x100000000
@count = global i64 0, align 8
define i64 @bump(i64 %start) {
  store atomic i64 %start, ptr @count release, align 8
  %old = atomicrmw add ptr @count, i64 1 seq_cst, align 8
  %new = load atomic i64, ptr @count acquire, align 8
  ret i64 %new
}
