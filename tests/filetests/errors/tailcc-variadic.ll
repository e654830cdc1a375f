; error: 4:3: `tailcc` with `...` in `@f` is not supported
declare tailcc void @g(i32, ...)
define void @f() {
  call tailcc void (i32, ...) @g(i32 1, i32 2)
  ret void
}
