; passes: instcombine
; does-not-fire: marker.stackrestore.unchanged marker.stackrestore.overridden marker.lifetime.empty marker.va.empty
; does-not-fire: marker.assume.redundant marker.assume.split marker.assume.nonnull marker.relocate.unused
; does-not-fire: marker.relocate.const marker.relocate.nonnull marker.guard.merge marker.invariant-group.nested
; does-not-fire: marker.fence.repeat

declare void @work()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare void @llvm.experimental.guard(i1, ...)
declare void @llvm.stackrestore.p0(ptr)

define void @kept1() {
  fence acquire
  call void @work()
  fence acquire
  ret void
}

define void @kept2(ptr %s) {
  call void @llvm.stackrestore.p0(ptr %s)
  call void @work()
  ret void
}
