; passes: instcombine
declare void @work()

; declines: marker.stackrestore.unchanged: the stacksave that gives %s comes right before it
define void @marker.stackrestore.unchanged(i32 %n) {
  %s = call ptr @llvm.stacksave.p0()
  %v = alloca i8, i32 %n
  store volatile i8 0, ptr %v
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}

; declines: marker.stackrestore.overridden: after the restore to %s, another restore or an exit follows before the stack is used
define void @marker.stackrestore.overridden(ptr %s) {
  call void @llvm.stackrestore.p0(ptr %s)
  call void @work()
  ret void
}

; declines: marker.lifetime.empty: no sanitizer watches %p
define void @marker.lifetime.empty() sanitize_address {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

; declines: marker.lifetime.empty: the end of %p follows with only other markers between
define void @marker.lifetime.empty.2() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  store volatile i32 0, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

; declines: marker.va.empty: the end of %p follows with only other markers between
define void @marker.va.empty(ptr %p, ptr %q) {
  call void @llvm.va_copy.p0(ptr %p, ptr %q)
  call void @llvm.va_end.p0(ptr %q)
  ret void
}

; declines: marker.assume.redundant: it has no operand bundles
define void @marker.assume.redundant(ptr %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret void
}

; declines: marker.assume.split: %c is an and, or a negated or
define void @marker.assume.split(i1 %a, i1 %b) {
  %c = or i1 %a, %b
  call void @llvm.assume(i1 %c)
  ret void
}

; declines: marker.assume.nonnull: nothing that might not return lies between the load and it
define void @marker.assume.nonnull(ptr %p) {
  %q = load ptr, ptr %p
  call void @work()
  %c = icmp ne ptr %q, null
  call void @llvm.assume(i1 %c)
  ret void
}

; declines: marker.relocate.unused: the result, for live value 1, is unused
define ptr addrspace(1) @marker.relocate.unused(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) null, ptr addrspace(1) %p)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  ret ptr addrspace(1) %r
}

; declines: marker.relocate.const: live value 1, the derived pointer, is undef or null
define ptr addrspace(1) @marker.relocate.const(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) null, ptr addrspace(1) %p)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  ret ptr addrspace(1) %r
}

; declines: marker.relocate.nonnull: live value 1, the derived pointer, is known not to be null
define ptr addrspace(1) @marker.relocate.nonnull(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) null, ptr addrspace(1) %p)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  ret ptr addrspace(1) %r
}

; declines: marker.guard.merge: another guard follows the one on %b within three harmless instructions
define void @marker.guard.merge(i1 %a, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) ["deopt"()]
  %b = load i1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) ["deopt"()]
  ret void
}

; declines: marker.invariant-group.nested: %next is another of these, through any casts
define ptr @marker.invariant_group.nested(ptr %p) {
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %next = getelementptr i8, ptr %q, i64 1
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %next)
  ret ptr %r
}

; declines: marker.fence.repeat: a fence next to it is at least as strong, in the same scope
define void @marker.fence.repeat() {
  fence acquire
  fence release
  ret void
}

; declines: marker.fence.repeat: a fence next to it is at least as strong, in the same scope
define void @marker.fence.repeat.2() {
  fence syncscope("singlethread") seq_cst
  fence acquire
  ret void
}
