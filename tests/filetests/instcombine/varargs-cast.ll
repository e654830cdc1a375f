; The general clean-up would remove the cast first.
; passes: instcombine
; flags: -disable-rule=cast.merge
; fires: call.varargs-cast

declare void @print(i32, ...)

define void @cast(ptr %p) {
  %q = bitcast ptr %p to ptr
  call void (i32, ...) @print(i32 1, ptr %q)
  ret void
}
