; By the base standard a double takes an even pair of core registers, and an object is split between those and the stack.
; targets: armv7
; run: @outer(2.5, 7) == 9.5
define internal arm_aapcscc double @inner(i32 %skipped, double %x) noinline {
  ret double %x
}
define internal i32 @last(i32 %first, ptr byval([21 x i8]) align 4 %object) noinline {
  %place = getelementptr i8, ptr %object, i32 10
  %across = load i32, ptr %place, align 1
  ret i32 %across
}
define double @outer(double %x, i32 %n) {
  %object = alloca [21 x i8], align 4
  %place = getelementptr i8, ptr %object, i32 10
  store i32 %n, ptr %place, align 1
  %back = call i32 @last(i32 0, ptr byval([21 x i8]) align 4 %object)
  %y = sitofp i32 %back to double
  %same = call arm_aapcscc double @inner(i32 0, double %x)
  %sum = fadd double %same, %y
  ret double %sum
}
