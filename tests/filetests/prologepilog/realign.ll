; targets: x86_64 aarch64 armv7 wasm32 riscv64 riscv32
; fires: frame.realign
; run: @at_depth(1) == 0
; run: @at_depth(17) == 0
; run: @at_depth(40) == 0

define i32 @low_bits(ptr %p, i32 %mask) noinline {
  %address = ptrtoint ptr %p to i32
  %bits = and i32 %address, %mask
  ret i32 %bits
}

; The last argument is on the stack, above the gap.
define i32 @demands(i32 %size, i64, i64, i64, i64, i64, i64, i64, i64, i32 %mask) noinline alignstack(512) {
  %local = alloca i32, align 16
  %dynamic = alloca i8, i32 %size
  store volatile i8 0, ptr %dynamic
  %top = call ptr @llvm.stacksave()
  %a = call i32 @low_bits(ptr %top, i32 %mask)
  %b = call i32 @low_bits(ptr %local, i32 15)
  %r = or i32 %a, %b
  ret i32 %r
}

define i32 @at_depth(i32 %size) {
  %shift = alloca i8, i32 %size
  store volatile i8 0, ptr %shift
  %before = call ptr @llvm.stacksave()
  %bits = call i32 @demands(i32 %size, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 511)
  %after = call ptr @llvm.stacksave()
  %has_moved = icmp ne ptr %before, %after
  %r = select i1 %has_moved, i32 -1, i32 %bits
  ret i32 %r
}
