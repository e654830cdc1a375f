; fires: gc.root gc.barrier
; run: @roots_seen() == 2
; run: @is_unlinked() == 1
@llvm_gc_root_chain = external global ptr
@description = constant i8 0

define i32 @roots_seen() gc "shadow-stack" {
  %plain = alloca ptr
  %described = alloca ptr
  call void @llvm.gcroot(ptr %plain, ptr null)
  call void @llvm.gcroot(ptr %described, ptr @description)
  %record = load ptr, ptr @llvm_gc_root_chain
  %field = getelementptr ptr, ptr %record, i32 1
  %map = call ptr @llvm.gcread(ptr %record, ptr %field)
  %count = load i32, ptr %map
  ret i32 %count
}

define i32 @is_unlinked() {
  call i32 @roots_seen()
  %record = load ptr, ptr @llvm_gc_root_chain
  %is_empty = icmp eq ptr %record, null
  %r = zext i1 %is_empty to i32
  ret i32 %r
}
