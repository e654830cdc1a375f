; targets: riscv32
; lacks: __tls_get_addr
; run: @next() == 42
@counter = thread_local global i32 41

define i32 @next() {
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  ret i32 %new
}
