; Operations that the Arm targets fold into one instruction.
; run: @choices(7, 9) == -3
; run: @choices(7, 2) == 0
; run: @choices(-1, 3) == 0
; run: @choices(1, 200) == -2
; run: @choices(1, 2) == 0
; run: @booleans(1, 20, 10) == 11
; run: @booleans(7, 20, 10) == 21
; run: @booleans(30, 20, 10) == 21
; run: @booleans(30, 20, 0) == 12
; run: @operands(-77, 5) == 2184
; run: @lanes(-81985529216486896) == -8619119363488707077

define i32 @choices(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %one = select i1 %less, i32 1, i32 %b
  %below = icmp ult i32 %a, %b
  %wide = select i1 %below, i32 %one, i32 305419896
  %same = icmp eq i32 %a, 7
  %next = add i32 %wide, 1
  %stepped = select i1 %same, i32 %next, i32 %a
  %above = icmp sgt i32 %b, 3
  %minus = sub i32 0, %wide
  %negated = select i1 %above, i32 %minus, i32 %stepped
  %odd = icmp ugt i32 %b, 100
  %r = select i1 %odd, i32 -1, i32 %negated
  %sum = xor i32 %r, %stepped
  ret i32 %sum
}

define i32 @booleans(i32 %a, i32 %b, i32 %c) {
  %p = icmp slt i32 %a, %b
  %q = icmp ugt i32 %b, %c
  %both = and i1 %p, %q
  %s = icmp eq i32 %c, 0
  %any = or i1 %both, %s
  %t = icmp ult i32 %a, 5
  %u = icmp ult i32 %c, 9
  %alike = or i1 %t, %u
  %bit = zext i1 %any to i32
  %base = select i1 %alike, i32 10, i32 20
  %v = icmp sgt i32 %a, %c
  %count = zext i1 %v to i32
  %counted = add i32 %base, %count
  %r = add i32 %counted, %bit
  ret i32 %r
}

define i32 @operands(i32 %a, i32 %b) {
  %moved = shl i32 %a, %b
  %sum = add i32 %moved, %a
  %byte = trunc i32 %b to i8
  %signed = sext i8 %byte to i32
  %more = add i32 %sum, %signed
  %less = add i32 %more, -262
  %up = shl i32 %less, 3
  %field = and i32 %up, 4088
  %bits = call i32 @llvm.ctpop.i32(i32 %less)
  %r = xor i32 %field, %bits
  ret i32 %r
}

define i64 @lanes(i64 %x) {
  %v = bitcast i64 %x to <8 x i8>
  %wide = zext <8 x i8> %v to <8 x i16>
  %weighted = mul <8 x i16> %wide, splat (i16 200)
  %signed = sext <8 x i8> %v to <8 x i16>
  %sum = add <8 x i16> %weighted, %signed
  %sevenths = udiv <8 x i16> %sum, splat (i16 7)
  %thirds = sdiv <8 x i16> %sum, splat (i16 3)
  %both = xor <8 x i16> %sevenths, %thirds
  %bytes = trunc <8 x i16> %both to <8 x i8>
  %r = bitcast <8 x i8> %bytes to i64
  ret i64 %r
}
