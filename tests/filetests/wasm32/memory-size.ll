; The size of memory is state, though these calls take no pointer.
; targets: wasm32
; run: @grown_by(2) == 2
; run: @grown_with_unused_result(1) == 1
; run: @size_before_branch(1) == 1

define i32 @grown_by(i32 %pages) {
  %before = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %old = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %pages)
  %after = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %none = sub i32 %old, %before
  %grown = sub i32 %after, %before
  %r = add i32 %grown, %none
  ret i32 %r
}

define i32 @grown_with_unused_result(i32 %pages) {
  %before = call i32 @llvm.wasm.memory.size.i32(i32 0)
  call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %pages)
  %after = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %r = sub i32 %after, %before
  ret i32 %r
}

define i32 @size_before_branch(i32 %pages) {
  %before = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %old = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %pages)
  %failed = icmp eq i32 %old, -1
  br i1 %failed, label %full, label %measure
measure:
  %after = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %r = sub i32 %after, %before
  ret i32 %r
full:
  ret i32 -1
}
