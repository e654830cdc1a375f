; honours: optsize minsize no-jump-tables nounwind uwtable null_pointer_is_valid
; has: divl
; has: callq *
; lacks: jmp *
define i32 @small(i32 %x) optsize {
  %r = udiv i32 %x, 7
  ret i32 %r
}

define i32 @smallest(i32 %x) minsize {
  %r = udiv i32 %x, 7
  ret i32 %r
}

define i32 @compares(i32 %x) "no-jump-tables"="true" {
  switch i32 %x, label %e [i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %d i32 4, label %f]
a:
  ret i32 5
b:
  ret i32 9
c:
  ret i32 2
d:
  ret i32 4
f:
  ret i32 8
e:
  ret i32 0
}

define void @no_table() nounwind {
  ret void
}

define void @table_all_the_same() nounwind uwtable {
  ret void
}

define void @calls_zero() null_pointer_is_valid {
  call void null()
  ret void
}
