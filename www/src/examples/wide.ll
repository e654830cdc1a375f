; No register is 128 bits wide, or 7.

define i128 @wide(i128 %a, i128 %b, i7 %small) {
  %sum = add i128 %a, %b
  %next = add i7 %small, 1
  %extra = zext i7 %next to i128
  %result = xor i128 %sum, %extra
  ret i128 %result
}
