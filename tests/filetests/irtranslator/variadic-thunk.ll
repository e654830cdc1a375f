; targets: x86_64 aarch64 armv7 riscv64 riscv32
; fires: call.musttail va.end
; run: @through_thunk() == 12345.0
define internal double @sum(i32 %first, ...) {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, double
  %c = va_arg ptr %list, i32
  %d = va_arg ptr %list, double
  call void @llvm.va_end.p0(ptr %list)
  %two = add i32 %first, %a
  %three = add i32 %two, %c
  %whole = sitofp i32 %three to double
  %four = fadd double %whole, %b
  %r = fadd double %four, %d
  ret double %r
}

define internal double @thunk(i32 %first, ...) {
  %adjusted = mul i32 %first, 5
  %r = musttail call double (i32, ...) @sum(i32 %adjusted, ...)
  ret double %r
}

define double @through_thunk() {
  %r = call double (i32, ...) @thunk(i32 1, i32 40, double 300.0, i32 2000, double 10000.0)
  ret double %r
}
