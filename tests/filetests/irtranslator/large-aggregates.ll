; An aggregate is changed in place only by its last reader.
; run: @forked(7) == 70809
; run: @fields(3) == 3
define i32 @forked(i32 %x) {
  %first = insertvalue [20 x i32] zeroinitializer, i32 %x, 19
  %base = insertvalue [20 x i32] %first, i32 1, 0
  %left = insertvalue [20 x i32] %base, i32 800, 19
  %right = insertvalue [20 x i32] %base, i32 9, 19
  %old = extractvalue [20 x i32] %base, 19
  %a = extractvalue [20 x i32] %left, 19
  %b = extractvalue [20 x i32] %right, 19
  %scaled = mul i32 %old, 10000
  %some = add i32 %scaled, %a
  %all = add i32 %some, %b
  ret i32 %all
}

%many = type { [3 x i8], i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, {}, { i8, i32 } }

define i32 @fields(i32 %x) {
  %slot = alloca %many
  %whole = insertvalue %many zeroinitializer, i32 %x, 18, 1
  store volatile %many %whole, ptr %slot
  %field = getelementptr %many, ptr %slot, i32 0, i32 18, i32 1
  %read = load volatile i32, ptr %field
  ret i32 %read
}
