; passes: instcombine
; fires: call.undefined-callee call.convention-mismatch call.free call.dead-allocation call.cast.direct
; fires: call.trampoline call.nounwind call.convergent call.nonnull

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @nested(ptr nest, i32)

define void @work(ptr %p) {
  ret void
}

define void @lanes(<4 x i32> %a) {
  ret void
}
declare void @llvm.init.trampoline(ptr, ptr, ptr)
declare ptr @llvm.adjust.trampoline(ptr)

define void @call.undefined_callee() {
  call void null()
  ret void
}

define void @call.convention_mismatch(ptr %p) {
  call fastcc void @work(ptr %p)
  ret void
}

define void @call.free() {
  call void @free(ptr null)
  ret void
}

define void @call.dead_allocation() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  ret void
}

define void @call.cast.direct(<2 x i64> %a) {
  call void @lanes(<2 x i64> %a)
  ret void
}

define void @call.trampoline(ptr %chain) {
  %t = alloca [32 x i8]
  call void @llvm.init.trampoline(ptr %t, ptr @nested, ptr %chain)
  %f = call ptr @llvm.adjust.trampoline(ptr %t)
  call void %f(i32 1)
  ret void
}

define void @call.nounwind() {
  call void asm sideeffect "", ""()
  ret void
}

define void @call.convergent(ptr %p) {
  call void @work(ptr %p) convergent
  ret void
}

define void @call.nonnull() {
  %p = alloca i32
  call void @work(ptr %p)
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare ptr @malloc(i64)
; expect: declare void @free(ptr)
; expect: declare void @nested(ptr nest, i32)
; expect: define void @work(ptr %p) {
; expect:   ret void
; expect: }
; expect: define void @lanes(<4 x i32> %a) {
; expect:   ret void
; expect: }
; expect: declare void @llvm.init.trampoline(ptr, ptr, ptr)
; expect: declare ptr @llvm.adjust.trampoline(ptr)
; expect: define void @call.undefined_callee() {
; expect:   store i1 true, ptr poison, align 1
; expect:   ret void
; expect: }
; expect: define void @call.convention_mismatch(ptr %p) {
; expect:   store i1 true, ptr poison, align 1
; expect:   ret void
; expect: }
; expect: define void @call.free() {
; expect:   ret void
; expect: }
; expect: define void @call.dead_allocation() {
; expect:   ret void
; expect: }
; expect: define void @call.cast.direct(<2 x i64> %a) {
; expect:   %1 = bitcast <2 x i64> %a to <4 x i32>
; expect:   call void @lanes(<4 x i32> %1)
; expect:   ret void
; expect: }
; expect: define void @call.trampoline(ptr %chain) {
; expect:   %t = alloca [32 x i8]
; expect:   call void @llvm.init.trampoline(ptr %t, ptr @nested, ptr %chain)
; expect:   call void @nested(ptr nest %chain, i32 1)
; expect:   ret void
; expect: }
; expect: define void @call.nounwind() {
; expect:   call void asm sideeffect "", ""() nounwind
; expect:   ret void
; expect: }
; expect: define void @call.convergent(ptr %p) {
; expect:   call void @work(ptr %p)
; expect:   ret void
; expect: }
; expect: define void @call.nonnull() {
; expect:   %p = alloca i32
; expect:   call void @work(ptr nonnull %p)
; expect:   ret void
; expect: }
