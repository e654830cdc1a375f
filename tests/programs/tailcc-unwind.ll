; targets: x86_64 aarch64 armv7 riscv64
; An exception leaves a function that a tail call gave more stack arguments than the `invoke` passed.

@exception = global [128 x i8] zeroinitializer, align 16
@format = constant [19 x i8] c"moved by %d, x %d\0A\00"

declare i32 @_Unwind_ForcedUnwind(ptr, ptr, ptr)
declare i32 @__gcc_personality_v0(...)
declare i32 @printf(ptr, ...)
declare void @exit(i32)

define i32 @keep_going() {
  ret i32 0
}

define tailcc void @many(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) uwtable {
  call i32 @_Unwind_ForcedUnwind(ptr @exception, ptr @keep_going, ptr null)
  ret void
}

define tailcc void @few() uwtable {
  tail call tailcc void @many(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0)
  ret void
}

; Its frame has room for the same tail call, but it unwinds before making it.
define tailcc void @outer() uwtable {
  call tailcc void @few()
  tail call tailcc void @many(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0)
  ret void
}

define tailcc void @first() uwtable {
  tail call tailcc void @second(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0)
  ret void
}

define tailcc void @second(i64, i64, i64, i64, i64, i64, i64, i64, i64) uwtable {
  call tailcc void @outer()
  ret void
}

define i32 @main(i32 %count) uwtable personality ptr @__gcc_personality_v0 {
  %x = alloca i32
  store volatile i32 7, ptr %x
  %before = call ptr @llvm.stacksave()
  invoke tailcc void @first() to label %returned unwind label %caught
returned:
  ret i32 1
caught:
  landingpad { ptr, i32 } cleanup
  %after = call ptr @llvm.stacksave()
  %from = ptrtoint ptr %before to i32
  %to = ptrtoint ptr %after to i32
  %moved = sub i32 %to, %from
  %kept = load volatile i32, ptr %x
  call i32 (ptr, ...) @printf(ptr @format, i32 %moved, i32 %kept)
  call void @exit(i32 0)
  unreachable
}
