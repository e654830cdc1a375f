; passes: instcombine
; fires: int.bswap.trunc int.count.known int.count.permuted int.count.nonzero int.count.range
; fires: int.funnel.shift int.funnel.amount int.commute int.overflow.identity int.overflow.known
; fires: int.sat.known int.sat.negate int.sat.nested const.fold int.swap.twice cast.merge
; fires: known.compare algebra.xor-self

declare i32 @llvm.bswap.i32(i32)
declare i16 @llvm.bswap.i16(i16)
declare i32 @llvm.cttz.i32(i32, i1)
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare {i32, i1} @llvm.sadd.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.uadd.with.overflow.i32(i32, i32)
declare i8 @llvm.uadd.sat.i8(i8, i8)
declare i8 @llvm.ssub.sat.i8(i8, i8)
declare i8 @llvm.sadd.sat.i8(i8, i8)

define i16 @int.bswap.trunc(i32 %a) {
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %t = trunc i32 %s to i16
  %r = call i16 @llvm.bswap.i16(i16 %t)
  ret i16 %r
}

define i32 @int.count.known(i32 %a) {
  %o = or i32 %a, 1
  %r = call i32 @llvm.cttz.i32(i32 %o, i1 false)
  ret i32 %r
}

define i32 @int.count.permuted(i32 %a) {
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %r = call i32 @llvm.ctpop.i32(i32 %s)
  ret i32 %r
}

define i32 @int.count.nonzero(i32 %a) {
  %o = or i32 %a, 16
  %r = call i32 @llvm.ctlz.i32(i32 %o, i1 false)
  ret i32 %r
}

define i32 @int.count.range(i32 %a) {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

define i32 @int.funnel.shift(i32 %a) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 0, i32 3)
  ret i32 %r
}

define i32 @int.funnel.amount(i32 %c, i32 %a, i32 %b) {
  %m = and i32 %c, 31
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %m)
  ret i32 %r
}

define i32 @int.commute(i32 %a) {
  %r = call i32 @llvm.smin.i32(i32 5, i32 %a)
  ret i32 %r
}

define {i32, i1} @int.overflow.identity(i32 %a) {
  %r = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %a, i32 0)
  ret {i32, i1} %r
}

define {i32, i1} @int.overflow.known(i32 %a) {
  %x = and i32 %a, 255
  %r = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 7)
  ret {i32, i1} %r
}

define i8 @int.sat.known(i8 %a) {
  %x = and i8 %a, 15
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 7)
  ret i8 %r
}

define i8 @int.sat.negate(i8 %a) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %a, i8 7)
  ret i8 %r
}

define i8 @int.sat.nested(i8 %a) {
  %x = call i8 @llvm.sadd.sat.i8(i8 %a, i8 10)
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 20)
  ret i8 %r
}

define i32 @const.fold() {
  %r = call i32 @llvm.bswap.i32(i32 1)
  ret i32 %r
}

define i32 @int.swap.twice(i32 %a) {
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %r = call i32 @llvm.bswap.i32(i32 %s)
  ret i32 %r
}

define i8 @cast.merge(i8 %a) {
  %z = zext i8 %a to i32
  %r = trunc i32 %z to i8
  ret i8 %r
}

define i1 @known.compare(i32 %a) {
  %x = and i32 %a, 15
  %r = icmp ult i32 %x, 16
  ret i1 %r
}

define i32 @algebra.xor-self(i32 %a) {
  %r = xor i32 %a, %a
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare i32 @llvm.bswap.i32(i32)
; expect: declare i16 @llvm.bswap.i16(i16)
; expect: declare i32 @llvm.cttz.i32(i32, i1)
; expect: declare i32 @llvm.ctpop.i32(i32)
; expect: declare i32 @llvm.ctlz.i32(i32, i1)
; expect: declare i32 @llvm.fshl.i32(i32, i32, i32)
; expect: declare i32 @llvm.smin.i32(i32, i32)
; expect: declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
; expect: declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
; expect: declare i8 @llvm.uadd.sat.i8(i8, i8)
; expect: declare i8 @llvm.ssub.sat.i8(i8, i8)
; expect: declare i8 @llvm.sadd.sat.i8(i8, i8)
; expect: define i16 @int.bswap.trunc(i32 %a) {
; expect:   %1 = lshr i32 %a, 16
; expect:   %r = trunc i32 %1 to i16
; expect:   ret i16 %r
; expect: }
; expect: define i32 @int.count.known(i32 %a) {
; expect:   ret i32 0
; expect: }
; expect: define i32 @int.count.permuted(i32 %a) {
; expect:   %r = call range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %a)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @int.count.nonzero(i32 %a) {
; expect:   %o = or i32 %a, 16
; expect:   %r = call range(i32 0, 28) i32 @llvm.ctlz.i32(i32 %o, i1 true)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @int.count.range(i32 %a) {
; expect:   %r = call range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %a)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @int.funnel.shift(i32 %a) {
; expect:   %r = shl i32 %a, 3
; expect:   ret i32 %r
; expect: }
; expect: define i32 @int.funnel.amount(i32 %c, i32 %a, i32 %b) {
; expect:   %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %c)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @int.commute(i32 %a) {
; expect:   %r = call i32 @llvm.smin.i32(i32 %a, i32 5)
; expect:   ret i32 %r
; expect: }
; expect: define { i32, i1 } @int.overflow.identity(i32 %a) {
; expect:   %r = insertvalue { i32, i1 } { i32 poison, i1 false }, i32 %a, 0
; expect:   ret { i32, i1 } %r
; expect: }
; expect: define { i32, i1 } @int.overflow.known(i32 %a) {
; expect:   %x = and i32 %a, 255
; expect:   %1 = add nuw i32 %x, 7
; expect:   %r = insertvalue { i32, i1 } { i32 poison, i1 false }, i32 %1, 0
; expect:   ret { i32, i1 } %r
; expect: }
; expect: define i8 @int.sat.known(i8 %a) {
; expect:   %x = and i8 %a, 15
; expect:   %r = add nuw i8 %x, 7
; expect:   ret i8 %r
; expect: }
; expect: define i8 @int.sat.negate(i8 %a) {
; expect:   %r = call i8 @llvm.sadd.sat.i8(i8 %a, i8 -7)
; expect:   ret i8 %r
; expect: }
; expect: define i8 @int.sat.nested(i8 %a) {
; expect:   %r = call i8 @llvm.sadd.sat.i8(i8 %a, i8 30)
; expect:   ret i8 %r
; expect: }
; expect: define i32 @const.fold() {
; expect:   ret i32 16777216
; expect: }
; expect: define i32 @int.swap.twice(i32 %a) {
; expect:   ret i32 %a
; expect: }
; expect: define i8 @cast.merge(i8 %a) {
; expect:   ret i8 %a
; expect: }
; expect: define i1 @known.compare(i32 %a) {
; expect:   ret i1 true
; expect: }
; expect: define i32 @algebra.xor-self(i32 %a) {
; expect:   ret i32 0
; expect: }
