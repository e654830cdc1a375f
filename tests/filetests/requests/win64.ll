; targets: x86_64
; honours: win64cc cc79
; has: movl %ecx, %eax
; has: movl %r9d, %eax
define win64cc i32 @first(i32 %a) {
  ret i32 %a
}

define cc79 i32 @fourth(i32 %a, double %b, i32 %c, i32 %d) {
  ret i32 %d
}
