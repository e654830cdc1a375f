; These instructions need more than four registers at once.
; flags: -usable-registers=4
; run: @indirect(5) == 4325
; run: @exchange(6) == 5
@callee = global ptr @digits
@word = global i64 0

define i32 @digits(i32 %a, i32 %b, i32 %c, i32 %d) {
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %all = add i32 %ab, %cd
  ret i32 %all
}

define i32 @indirect(i32 %x) {
  %f = load volatile ptr, ptr @callee
  %result = call i32 %f(i32 4000, i32 300, i32 20, i32 %x)
  ret i32 %result
}

define i32 @exchange(i32 %x) {
  store atomic i64 3, ptr @word seq_cst, align 8
  %old = atomicrmw xor ptr @word, i32 %x seq_cst
  %new = load atomic i32, ptr @word seq_cst, align 4
  ret i32 %new
}
