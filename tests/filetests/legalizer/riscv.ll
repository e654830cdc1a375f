; targets: riscv64 riscv32
; fires: riscv.fences riscv.narrow-atomic riscv.reserve riscv.float-compare riscv.constant riscv.choice riscv.far-slot
; run: @swap_byte(7, 7) == 0x11220944
; run: @swap_byte(7, 8) == 0x11220744
define i32 @swap_byte(i8 %held, i8 %expected) {
  %word = alloca i32
  store atomic i32 287440964, ptr %word seq_cst, align 4
  %byte = getelementptr i8, ptr %word, i32 1
  store i8 %held, ptr %byte
  %pair = cmpxchg ptr %byte, i8 %expected, i8 9 seq_cst seq_cst
  %after = load atomic i32, ptr %word acquire, align 4
  ret i32 %after
}

; run: @differ(1.0, 2.0, 5, 6) == 5
; run: @differ(2.0, 2.0, 5, 6) == 6
define i32 @differ(double %x, double %y, i32 %yes, i32 %no) {
  %differ = fcmp one double %x, %y
  %answer = select i1 %differ, i32 %yes, i32 %no
  ret i32 %answer
}

; run: @far(3) == 6
define i32 @far(i32 %x) {
  %buffer = alloca [4000 x i32]
  %last = getelementptr i32, ptr %buffer, i32 3999
  store volatile i32 %x, ptr %last
  store volatile i32 %x, ptr %buffer
  %high = load volatile i32, ptr %last
  %low = load volatile i32, ptr %buffer
  %sum = add i32 %high, %low
  ret i32 %sum
}
