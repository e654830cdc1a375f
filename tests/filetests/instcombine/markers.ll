; passes: instcombine
; fires: marker.stackrestore.unchanged marker.stackrestore.overridden marker.lifetime.empty marker.va.empty
; fires: marker.assume.redundant marker.assume.split marker.assume.nonnull marker.relocate.unused
; fires: marker.relocate.const marker.relocate.nonnull marker.guard.merge marker.invariant-group.nested
; fires: marker.fence.repeat

declare void @work()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare void @llvm.experimental.guard(i1, ...)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare void @llvm.va_end.p0(ptr)
declare void @llvm.assume(i1)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare ptr @llvm.strip.invariant.group.p0(ptr)
declare ptr @llvm.launder.invariant.group.p0(ptr)

define void @marker.stackrestore.unchanged() {
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  call void @work()
  ret void
}

define void @marker.stackrestore.overridden(ptr %s) {
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}

define void @marker.lifetime.empty() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

define void @marker.va.empty(ptr %p, ptr %q) {
  call void @llvm.va_copy.p0(ptr %p, ptr %q)
  call void @llvm.va_end.p0(ptr %p)
  ret void
}

define void @marker.assume.redundant() {
  call void @llvm.assume(i1 true)
  ret void
}

define void @marker.assume.split(i1 %a, i1 %b) {
  %c = and i1 %a, %b
  call void @llvm.assume(i1 %c)
  ret void
}

define ptr @marker.assume.nonnull(ptr %p) {
  %q = load ptr, ptr %p
  %c = icmp ne ptr %q, null
  call void @llvm.assume(i1 %c)
  %r = freeze ptr %q
  ret ptr %r
}

define void @marker.relocate.unused(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %u = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret void
}

define ptr addrspace(1) @marker.relocate.const() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) null)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @marker.relocate.nonnull(ptr addrspace(1) nonnull %known) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %known)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define void @marker.guard.merge(i1 %a, i1 %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) ["deopt"()]
  call void (i1, ...) @llvm.experimental.guard(i1 %b) ["deopt"()]
  call void @work()
  ret void
}

define ptr @marker.invariant_group.nested(ptr %p) {
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %q)
  ret ptr %r
}

define void @marker.fence.repeat() {
  fence seq_cst
  fence seq_cst
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare void @work()
; expect: declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
; expect: declare void @llvm.experimental.guard(i1, ...)
; expect: declare ptr @llvm.stacksave.p0()
; expect: declare void @llvm.stackrestore.p0(ptr)
; expect: declare void @llvm.lifetime.start.p0(ptr)
; expect: declare void @llvm.lifetime.end.p0(ptr)
; expect: declare void @llvm.va_copy.p0(ptr, ptr)
; expect: declare void @llvm.va_end.p0(ptr)
; expect: declare void @llvm.assume(i1)
; expect: declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
; expect: declare ptr @llvm.strip.invariant.group.p0(ptr)
; expect: declare ptr @llvm.launder.invariant.group.p0(ptr)
; expect: define void @marker.stackrestore.unchanged() {
; expect:   call void @work()
; expect:   ret void
; expect: }
; expect: define void @marker.stackrestore.overridden(ptr %s) {
; expect:   ret void
; expect: }
; expect: define void @marker.lifetime.empty() {
; expect:   ret void
; expect: }
; expect: define void @marker.va.empty(ptr %p, ptr %q) {
; expect:   ret void
; expect: }
; expect: define void @marker.assume.redundant() {
; expect:   ret void
; expect: }
; expect: define void @marker.assume.split(i1 %a, i1 %b) {
; expect:   call void @llvm.assume(i1 %a)
; expect:   call void @llvm.assume(i1 %b)
; expect:   ret void
; expect: }
; expect: define ptr @marker.assume.nonnull(ptr %p) {
; expect:   %q = load ptr, ptr %p, !nonnull !{}, !noundef !{}
; expect:   %r = freeze ptr %q
; expect:   ret ptr %r
; expect: }
; expect: define void @marker.relocate.unused(ptr addrspace(1) %p) gc "statepoint-example" {
; expect:   %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
; expect:   ret void
; expect: }
; expect: define ptr addrspace(1) @marker.relocate.const() gc "statepoint-example" {
; expect:   %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) null) ]
; expect:   ret ptr addrspace(1) null
; expect: }
; expect: define ptr addrspace(1) @marker.relocate.nonnull(ptr addrspace(1) nonnull %known) gc "statepoint-example" {
; expect:   %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %known) ]
; expect:   %r = call nonnull ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
; expect:   ret ptr addrspace(1) %r
; expect: }
; expect: define void @marker.guard.merge(i1 %a, i1 %b) {
; expect:   %1 = select i1 %a, i1 %b, i1 false
; expect:   call void (i1, ...) @llvm.experimental.guard(i1 %1) [ "deopt"() ]
; expect:   call void @work()
; expect:   ret void
; expect: }
; expect: define ptr @marker.invariant_group.nested(ptr %p) {
; expect:   %r = call ptr @llvm.launder.invariant.group.p0(ptr %p)
; expect:   ret ptr %r
; expect: }
; expect: define void @marker.fence.repeat() {
; expect:   fence seq_cst
; expect:   ret void
; expect: }
