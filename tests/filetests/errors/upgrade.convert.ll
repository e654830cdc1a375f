; error: 3:3: `llvm.convertff.f32.f64`
define float @f(double %x) {
  %r = call float @llvm.convertff.f32.f64(double %x, i32 0, i32 0)
  ret float %r
}
