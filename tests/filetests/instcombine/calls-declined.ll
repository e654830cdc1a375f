; passes: instcombine
@object = global i8 0
declare void @foreign(i32) convergent
declare void @print(i32, ...)
declare ptr @malloc(i64)
declare void @free(ptr)

define fastcc void @fast() {
  ret void
}

define void @takes(i32 %a) {
  ret void
}

; declines: call.undefined-callee: null is no valid address here
define void @call.undefined_callee() null_pointer_is_valid {
  call void null()
  ret void
}

; declines: call.convention-mismatch: the callee has a body
define void @call.convention_mismatch() {
  call fastcc void @foreign(i32 0)
  ret void
}

; declines: call.convention-mismatch: the two conventions cannot be the same on any target
define void @call.convention_mismatch.2() {
  call cc 8 void @fast()
  ret void
}

; declines: call.free: the argument @object is null or undef
define void @call.free() {
  call void @free(ptr @object)
  ret void
}

; declines: call.dead-allocation: the memory is only freed, stored to, or compared with null
define void @call.dead_allocation(ptr %q) {
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %q
  call void @free(ptr %p)
  ret void
}

; declines: call.cast.direct: the callee is defined here
define void @call.cast.direct() {
  call void @foreign(float 1.0)
  ret void
}

; declines: call.cast.direct: each argument converts without loss
define void @call.cast.direct.2() {
  call void @takes(i64 1)
  ret void
}

; declines: call.cast.direct: the call is not `musttail`
define void @call.cast.direct.3(float %x) {
  musttail call void @takes(float %x)
  ret void
}

; declines: call.trampoline: the trampoline's one initialisation is known
define void @call.trampoline(ptr %t) {
  call void @llvm.init.trampoline(ptr %t, ptr @takes, ptr null)
  store i8 0, ptr %t
  %f = call ptr @llvm.adjust.trampoline(ptr %t)
  call void %f(i32 1)
  ret void
}

; declines: call.varargs-cast: a variadic argument is a pointer cast
define void @call.varargs_cast(float %x) {
  %n = bitcast float %x to i32
  call void (i32, ...) @print(i32 1, i32 %n)
  ret void
}

; declines: call.nounwind: the assembly is not marked `unwind`
define void @call.nounwind() {
  call void asm sideeffect unwind "", ""()
  ret void
}

; declines: call.convergent: the callee is not convergent
define void @call.convergent() {
  call void @foreign(i32 0) convergent
  ret void
}

; declines: call.nonnull: a pointer argument is known not to be null
define void @call.nonnull(i64 %i) {
  %p = getelementptr i8, ptr @object, i64 %i
  call void @free(ptr %p)
  ret void
}
