; passes: instcombine
; does-not-fire: call.undefined-callee call.convention-mismatch call.free call.dead-allocation call.cast.direct
; does-not-fire: call.trampoline call.nounwind call.convergent call.nonnull

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @nested(ptr nest, i32)

define void @work(ptr %p) {
  ret void
}

define void @lanes(<4 x i32> %a) {
  ret void
}

define void @kept1(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @kept2(ptr %p) {
  call void @work(ptr %p)
  ret void
}
