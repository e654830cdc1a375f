; targets: x86_64
; fires: frame.realign
; run: @at_call(1) == 0
; run: @at_call(17) == 0
; run: @at_call(100) == 0

define i64 @caller_low_bits() noinline {
  %cfa = call ptr @llvm.eh.dwarf.cfa(i32 0)
  %address = ptrtoint ptr %cfa to i64
  %bits = and i64 %address, 255
  ret i64 %bits
}

define i64 @at_call(i32 %size) {
  %shift = alloca i8, i32 %size
  store volatile i8 0, ptr %shift
  %r = call i64 @caller_low_bits()
  ret i64 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"override-stack-alignment", i32 256}
