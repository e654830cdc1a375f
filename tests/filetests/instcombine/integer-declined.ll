; passes: instcombine

; declines: int.bswap.trunc: %t truncates another bswap
define i16 @int.bswap.trunc(i32 %a) {
  %s = call i32 @llvm.bitreverse.i32(i32 %a)
  %t = trunc i32 %s to i16
  %r = call i16 @llvm.bswap.i16(i16 %t)
  ret i16 %r
}

; declines: int.count.known: the known bits of %o fix the count
define i32 @int.count.known(i32 %a) {
  %o = or i32 %a, 2
  %r = call i32 @llvm.cttz.i32(i32 %o, i1 false)
  ret i32 %r
}

; declines: int.count.permuted: %s only moves the bits of another value about, in a way that the count can follow
define i32 @int.count.permuted(i32 %a) {
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %r = call i32 @llvm.ctlz.i32(i32 %s, i1 false)
  ret i32 %r
}

; declines: int.count.nonzero: %o is known not to be zero
define i32 @int.count.nonzero(i32 %a) {
  %o = xor i32 %a, 16
  %r = call i32 @llvm.ctlz.i32(i32 %o, i1 false)
  ret i32 %r
}

; declines: int.count.range: it is wider than i1
define i1 @int.count.range(i1 %a) {
  %r = call i1 @llvm.ctpop.i1(i1 %a)
  ret i1 %r
}

; declines: int.funnel.shift: the amount 32 is no multiple of 32
define i32 @int.funnel.shift(i32 %a) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 0, i32 32)
  ret i32 %r
}

; declines: int.funnel.shift: %a or 1 is zero or undef
define i32 @int.funnel.shift.2(i32 %a) {
  %r = call i32 @llvm.fshr.i32(i32 %a, i32 1, i32 3)
  ret i32 %r
}

; declines: int.funnel.amount: the amount %m has bits that cannot matter modulo 32
define i32 @int.funnel.amount(i32 %a, i32 %b, i32 %c) {
  %m = and i32 %c, 15
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %m)
  ret i32 %r
}

; declines: int.funnel.amount: the amount %m has bits that cannot matter modulo 33
define i33 @int.funnel.amount.2(i33 %a, i33 %b, i33 %c) {
  %m = and i33 %c, 63
  %r = call i33 @llvm.fshl.i33(i33 %a, i33 %b, i33 %m)
  ret i33 %r
}

; declines: int.commute: %a is constant and 5 is not
define i32 @int.commute(i32 %a) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %a, i32 5)
  ret i32 %r
}

; declines: int.overflow.identity: true is 0, or it multiplies by +1
define {i1, i1} @int.overflow.identity(i1 %a) {
  %r = call {i1, i1} @llvm.smul.with.overflow.i1(i1 %a, i1 true)
  ret {i1, i1} %r
}

; declines: int.overflow.known: the ranges of %x and -127 decide the overflow
define {i8, i1} @int.overflow.known(i8 %a) {
  %x = and i8 %a, 127
  %r = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 129)
  ret {i8, i1} %r
}

; declines: int.sat.known: the ranges of %x and 65 decide the saturation
define i8 @int.sat.known(i8 %a) {
  %x = and i8 %a, 63
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 65)
  ret i8 %r
}

; declines: int.sat.negate: every lane of -128 has a negation
define i8 @int.sat.negate(i8 %a) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %a, i8 -128)
  ret i8 %r
}

; declines: int.sat.nested: -20 has the sign of the step in %x
define i8 @int.sat.nested(i8 %a) {
  %x = call i8 @llvm.sadd.sat.i8(i8 %a, i8 10)
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 -20)
  ret i8 %r
}

; declines: int.sat.nested: the sum of 28 and the step in %x fits 8 bits
define i8 @int.sat.nested.2(i8 %a) {
  %x = call i8 @llvm.sadd.sat.i8(i8 %a, i8 100)
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 28)
  ret i8 %r
}

; declines: const.fold: these constants give one defined result, the same in every environment
define i8 @const.fold() {
  %r = sdiv i8 -128, -1
  ret i8 %r
}

; declines: const.fold: these constants give one defined result, the same in every environment
define float @const.fold.2() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fadd float 0x36A0000000000000, 0.0
  ret float %r
}
