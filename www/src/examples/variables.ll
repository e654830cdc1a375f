; A simple front end keeps each variable in an alloca.

define i32 @gcd(i32 %first, i32 %second) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %first, ptr %a
  store i32 %second, ptr %b
  br label %test

test:
  %divisor = load i32, ptr %b
  %zero = icmp eq i32 %divisor, 0
  br i1 %zero, label %done, label %body

body:
  %dividend = load i32, ptr %a
  %rest = urem i32 %dividend, %divisor
  store i32 %divisor, ptr %a
  store i32 %rest, ptr %b
  br label %test

done:
  %result = load i32, ptr %a
  ret i32 %result
}
