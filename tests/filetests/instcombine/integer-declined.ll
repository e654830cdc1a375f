; passes: instcombine
; does-not-fire: int.bswap.trunc int.count.known int.count.permuted int.count.nonzero int.count.range
; does-not-fire: int.funnel.shift int.funnel.amount int.commute int.overflow.identity int.overflow.known
; does-not-fire: int.sat.known int.sat.negate int.sat.nested support.const support.identity support.cleanup
; does-not-fire: support.known support.algebra

declare i8 @llvm.ssub.sat.i8(i8, i8)
declare i8 @llvm.sadd.sat.i8(i8, i8)
declare i32 @llvm.fshl.i32(i32, i32, i32)

define i8 @kept1(i8 %a) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %a, i8 -128)
  ret i8 %r
}

define i8 @kept2(i8 %a) {
  %x = call i8 @llvm.sadd.sat.i8(i8 %a, i8 10)
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 -20)
  ret i8 %r
}

define i32 @kept3(i32 %c, i32 %a, i32 %b) {
  %m = and i32 %c, 15
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %m)
  ret i32 %r
}
