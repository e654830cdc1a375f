; flags: -O0 -global-isel=0
; does-not-fire: dag.forward-store dag.share
; run: @through_alias(0) == 2
; run: @through_alias(1) == 1
; run: @partly_overwritten() == 0x11FF1111
; run: @across_a_call() == 9
; run: @volatile_twice() == 6
@cells = global [2 x i32] zeroinitializer

define i32 @through_alias(i32 %index) {
  %maybe_same = getelementptr i32, ptr @cells, i32 %index
  store i32 1, ptr @cells
  store i32 2, ptr %maybe_same
  %r = load i32, ptr @cells
  ret i32 %r
}

define i32 @partly_overwritten() {
  store i32 286331153, ptr @cells
  store i8 -1, ptr getelementptr (i8, ptr @cells, i32 2)
  %r = load i32, ptr @cells
  ret i32 %r
}

define void @set_nine() {
  store i32 9, ptr @cells
  ret void
}

define i32 @across_a_call() {
  store i32 1, ptr @cells
  call void @set_nine()
  %r = load i32, ptr @cells
  ret i32 %r
}

define i32 @volatile_twice() {
  store i32 3, ptr @cells
  %a = load volatile i32, ptr @cells
  %b = load volatile i32, ptr @cells
  %r = add i32 %a, %b
  ret i32 %r
}
