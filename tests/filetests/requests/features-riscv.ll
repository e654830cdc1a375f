; targets: riscv64
; flags: -mcpu=generic-rv64 -target-abi=lp64
; honours: m a f d c unaligned-scalar-mem
; has: mul
; has: amoadd.w
; has: fadd.s
; has: fadd.d
define i64 @product(i64 %x, i64 %y) "target-features"="+m" {
  %product = mul i64 %x, %y
  ret i64 %product
}

define i32 @count(ptr %p) "target-features"="+a" {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}

define float @single(float %x, float %y) "target-features"="+f" {
  %sum = fadd float %x, %y
  ret float %sum
}

define double @double(double %x, double %y) "target-features"="+d" {
  %sum = fadd double %x, %y
  ret double %sum
}

define i64 @short(i64 %x) "target-features"="+c" {
  %next = add i64 %x, 1
  ret i64 %next
}

define i64 @unaligned(ptr %p) "target-features"="+unaligned-scalar-mem" {
  %word = load i64, ptr %p, align 1
  ret i64 %word
}
