; Attributes that keep a call a call, or say how it finds its callee.
; honours: nonlazybind disable-tail-calls nobuiltin no-builtins no-builtin-* strictfp trap-func-name returns_twice
; has: callq *early@GOTPCREL(%rip)
; has: jmp *early@GOTPCREL(%rip)
; has: callq late
; has: callq on_trap
; lacks: sqrtsd
declare void @early() nonlazybind ; the name says it
declare void @late()
declare double @sqrt(double) memory(none)
declare i32 @mark() returns_twice ; like setjmp

define void @binds_early() {
  call void @early()
  tail call void @early()
  ret void
}

define void @stays() "disable-tail-calls"="true" {
  tail call void @late()
  ret void
}

define double @at_the_call(double %x) {
  %r = call double @sqrt(double %x) nobuiltin ; only here
  ret double %r
}

define double @all(double %x) "no-builtins" {
  %r = call double @sqrt(double %x)
  ret double %r
}

define double @one(double %x) "no-builtin-sqrt" {
  %r = call double @sqrt(double %x)
  ret double %r
}

define double @strict(double %x) {
  %r = call double @sqrt(double %x) strictfp ; it may raise an exception
  ret double %r
}

define void @traps() {
  call void @llvm.trap() "trap-func-name"="on_trap"
  unreachable
}

define i32 @twice() {
  %again = tail call i32 @mark()
  ret i32 %again
}
