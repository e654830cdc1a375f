; fires: eh.setjmp
declare i32 @_setjmp(ptr) returns_twice
declare void @use(double)
define void @f(ptr %buffer, double %x) {
  %again = call i32 @_setjmp(ptr %buffer) returns_twice
  call void @use(double %x)
  ret void
}
