; Clang's callee takes the copy of an `aligned(16)` struct to be that aligned, though the IR promises only 8.
; targets: armv7
; fires: frame.realign
; run: @at_depth(8) == 0
; run: @at_depth(16) == 0

define i32 @low_bits(ptr byval([32 x i32]) align 8 %copy) noinline {
  %address = ptrtoint ptr %copy to i32
  %bits = and i32 %address, 15
  ret i32 %bits
}

define i32 @pass() noinline {
  %local = alloca [32 x i32], align 16
  store volatile i32 1, ptr %local
  %r = call i32 @low_bits(ptr byval([32 x i32]) align 8 %local)
  ret i32 %r
}

define i32 @at_depth(i32 %size) {
  %shift = alloca i8, i32 %size
  store volatile i8 0, ptr %shift
  %r = call i32 @pass()
  ret i32 %r
}
