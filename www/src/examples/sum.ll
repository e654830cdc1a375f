; Click any line to follow it down to machine code.
; Edit it, and it recompiles as you type.

define i32 @sum(ptr %items, i64 %count) {
entry:
  %empty = icmp eq i64 %count, 0
  br i1 %empty, label %done, label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %new, %loop ]
  %at = getelementptr i32, ptr %items, i64 %i
  %item = load i32, ptr %at
  %new = add i32 %total, %item
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  ret i32 %sum
}

; Press Run to call this as WebAssembly.
@items = constant [3 x i32] [i32 20, i32 21, i32 1]
@format = constant [8 x i8] c"sum %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %sum = call i32 @sum(ptr @items, i64 3)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret i32 0
}
