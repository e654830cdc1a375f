; Two calls of a function that asks where it was called from are not the same value.
; targets: x86_64 aarch64 armv7 riscv64 riscv32
; run: @sites_differ() == 1
define ptr @site() noinline {
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

define i32 @sites_differ() {
  %first = call ptr @site()
  %second = call ptr @site()
  %differ = icmp ne ptr %first, %second
  %answer = zext i1 %differ to i32
  ret i32 %answer
}
