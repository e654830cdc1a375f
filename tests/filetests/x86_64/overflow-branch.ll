; run: @checked_sum(5, 7) == 12
; run: @checked_sum(0x7FFFFFFF, 1) == -1
; run: @clamped_difference(9, 4) == 5
; run: @clamped_difference(4, 9) == 0
; targets: x86_64 aarch64 armv7
; has: jno
; lacks: set
define i32 @checked_sum(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %overflows = extractvalue { i32, i1 } %both, 1
  br i1 %overflows, label %wrong, label %right
right:
  %sum = extractvalue { i32, i1 } %both, 0
  ret i32 %sum
wrong:
  ret i32 -1
}

define i32 @clamped_difference(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %borrows = extractvalue { i32, i1 } %both, 1
  %difference = extractvalue { i32, i1 } %both, 0
  %r = select i1 %borrows, i32 0, i32 %difference
  ret i32 %r
}
