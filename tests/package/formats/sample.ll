target triple = "x86_64-unknown-linux-gnu"

@format = private constant [10 x i8] c"%ld %.1f\0A\00"

define i32 @divide(i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %printed = call i32 (ptr, ...) @printf(ptr @format, i64 5000000000, double 2.5)
  %divisor = load i32, ptr %slot
  %quotient = sdiv i32 %printed, %divisor
  ret i32 %quotient
}

declare i32 @printf(ptr, ...)
