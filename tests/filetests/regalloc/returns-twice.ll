; fires: eh.setjmp
declare i32 @_setjmp(ptr) returns_twice
declare double @next(double)
define void @f(ptr %buffer) {
entry:
  br label %loop
loop:
  %x = call double @next(double 0.0)
  %again = call i32 @_setjmp(ptr %buffer) returns_twice
  call double @next(double %x)
  br label %loop
}
