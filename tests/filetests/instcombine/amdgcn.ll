; passes: instcombine
; fires: amdgcn.rcp.undef amdgcn.rcp.const amdgcn.frexp.const amdgcn.frexp.undef amdgcn.class.trivial
; fires: amdgcn.class.undef amdgcn.class.const amdgcn.class.trim amdgcn.class.compare amdgcn.pack.undef
; fires: amdgcn.pkrtz.const amdgcn.bfe.zero amdgcn.bfe.wrap amdgcn.bfe.shifts amdgcn.exp.disabled
; fires: amdgcn.fmed3.nan amdgcn.fmed3.const amdgcn.fmed3.order amdgcn.cmp.const amdgcn.cmp.order
; fires: amdgcn.cmp.bool amdgcn.cmp.merge amdgcn.wqm-vote.const amdgcn.kill.true amdgcn.dpp.old

declare float @llvm.amdgcn.rcp.f32(float)
declare float @llvm.amdgcn.frexp.mant.f32(float)
declare i1 @llvm.amdgcn.class.f32(float, i32)
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float)
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare float @llvm.amdgcn.fmed3.f32(float, float, float)
declare i64 @llvm.amdgcn.icmp.i64.i32(i32, i32, i32)
declare i1 @llvm.amdgcn.wqm.vote(i1)
declare void @llvm.amdgcn.kill(i1)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)

define float @amdgcn.rcp.undef() {
  %r = call float @llvm.amdgcn.rcp.f32(float undef)
  ret float %r
}

define float @amdgcn.rcp.const() {
  %r = call float @llvm.amdgcn.rcp.f32(float 4.0)
  ret float %r
}

define float @amdgcn.frexp.const() {
  %r = call float @llvm.amdgcn.frexp.mant.f32(float 12.0)
  ret float %r
}

define float @amdgcn.frexp.undef() {
  %r = call float @llvm.amdgcn.frexp.mant.f32(float undef)
  ret float %r
}

define i1 @amdgcn.class.trivial(float %a) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 1023)
  ret i1 %r
}

define i1 @amdgcn.class.undef(i32 %m) {
  %r = call i1 @llvm.amdgcn.class.f32(float undef, i32 %m)
  ret i1 %r
}

define i1 @amdgcn.class.const() {
  %r = call i1 @llvm.amdgcn.class.f32(float 1.0, i32 256)
  ret i1 %r
}

define i1 @amdgcn.class.trim(float %a) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 1288)
  ret i1 %r
}

define i1 @amdgcn.class.compare(float %a) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 3)
  ret i1 %r
}

define <2 x half> @amdgcn.pack.undef() {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float undef, float undef)
  ret <2 x half> %r
}

define <2 x half> @amdgcn.pkrtz.const() {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 1.0, float 65535.0)
  ret <2 x half> %r
}

define i32 @amdgcn.bfe.zero(i32 %a, i32 %o) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 %o, i32 0)
  ret i32 %r
}

define i32 @amdgcn.bfe.wrap(i32 %a, i32 %o) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 %o, i32 37)
  ret i32 %r
}

define i32 @amdgcn.bfe.shifts(i32 %a) {
  %r = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 4, i32 8)
  ret i32 %r
}

define void @amdgcn.exp.disabled(float %a) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %a, float %a, float %a, float %a, i1 true, i1 false)
  ret void
}

define float @amdgcn.fmed3.nan(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float 0x7FF8000000000000)
  ret float %r
}

define float @amdgcn.fmed3.const() {
  %r = call float @llvm.amdgcn.fmed3.f32(float 3.0, float 1.0, float 2.0)
  ret float %r
}

define float @amdgcn.fmed3.order(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmed3.f32(float 1.0, float %a, float %b)
  ret float %r
}

define i64 @amdgcn.cmp.const() {
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 1, i32 2, i32 32)
  ret i64 %r
}

define i64 @amdgcn.cmp.order(i32 %a) {
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 9, i32 %a, i32 34)
  ret i64 %r
}

define i64 @amdgcn.cmp.bool(i1 %c) {
  %z = zext i1 %c to i32
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %z, i32 1, i32 32)
  ret i64 %r
}

define i64 @amdgcn.cmp.merge(i32 %a, i32 %b) {
  %c = icmp slt i32 %a, %b
  %z = zext i1 %c to i32
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %z, i32 0, i32 33)
  ret i64 %r
}

define i1 @amdgcn.wqm_vote.const() {
  %r = call i1 @llvm.amdgcn.wqm.vote(i1 true)
  ret i1 %r
}

define void @amdgcn.kill.true() {
  call void @llvm.amdgcn.kill(i1 true)
  ret void
}

define i32 @amdgcn.dpp.old(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %b, i32 1, i32 15, i32 15, i1 true)
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: declare float @llvm.amdgcn.rcp.f32(float)
; expect: declare float @llvm.amdgcn.frexp.mant.f32(float)
; expect: declare i1 @llvm.amdgcn.class.f32(float, i32)
; expect: declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float)
; expect: declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
; expect: declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
; expect: declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
; expect: declare float @llvm.amdgcn.fmed3.f32(float, float, float)
; expect: declare i64 @llvm.amdgcn.icmp.i64.i32(i32, i32, i32)
; expect: declare i1 @llvm.amdgcn.wqm.vote(i1)
; expect: declare void @llvm.amdgcn.kill(i1)
; expect: declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
; expect: define float @amdgcn.rcp.undef() {
; expect:   ret float 0x7FF8000000000000
; expect: }
; expect: define float @amdgcn.rcp.const() {
; expect:   ret float 2.500000e-01
; expect: }
; expect: define float @amdgcn.frexp.const() {
; expect:   ret float 7.500000e-01
; expect: }
; expect: define float @amdgcn.frexp.undef() {
; expect:   ret float 0.000000e+00
; expect: }
; expect: define i1 @amdgcn.class.trivial(float %a) {
; expect:   ret i1 true
; expect: }
; expect: define i1 @amdgcn.class.undef(i32 %m) {
; expect:   %1 = and i32 %m, 1023
; expect:   %r = icmp ne i32 %1, 0
; expect:   ret i1 %r
; expect: }
; expect: define i1 @amdgcn.class.const() {
; expect:   ret i1 true
; expect: }
; expect: define i1 @amdgcn.class.trim(float %a) {
; expect:   %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 264)
; expect:   ret i1 %r
; expect: }
; expect: define i1 @amdgcn.class.compare(float %a) {
; expect:   %r = fcmp uno float %a, 0.000000e+00
; expect:   ret i1 %r
; expect: }
; expect: define <2 x half> @amdgcn.pack.undef() {
; expect:   ret <2 x half> undef
; expect: }
; expect: define <2 x half> @amdgcn.pkrtz.const() {
; expect:   ret <2 x half> <half 0xH3C00, half 0xH7BFF>
; expect: }
; expect: define i32 @amdgcn.bfe.zero(i32 %a, i32 %o) {
; expect:   ret i32 0
; expect: }
; expect: define i32 @amdgcn.bfe.wrap(i32 %a, i32 %o) {
; expect:   %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 %o, i32 5)
; expect:   ret i32 %r
; expect: }
; expect: define i32 @amdgcn.bfe.shifts(i32 %a) {
; expect:   %1 = shl i32 %a, 20
; expect:   %r = ashr i32 %1, 24
; expect:   ret i32 %r
; expect: }
; expect: define void @amdgcn.exp.disabled(float %a) {
; expect:   call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %a, float poison, float poison, float poison, i1 true, i1 false)
; expect:   ret void
; expect: }
; expect: define float @amdgcn.fmed3.nan(float %a, float %b) {
; expect:   %r = call float @llvm.minnum.f32(float %a, float %b)
; expect:   ret float %r
; expect: }
; expect: define float @amdgcn.fmed3.const() {
; expect:   ret float 2.000000e+00
; expect: }
; expect: define float @amdgcn.fmed3.order(float %a, float %b) {
; expect:   %r = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float 1.000000e+00)
; expect:   ret float %r
; expect: }
; expect: define i64 @amdgcn.cmp.const() {
; expect:   ret i64 0
; expect: }
; expect: define i64 @amdgcn.cmp.order(i32 %a) {
; expect:   %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %a, i32 9, i32 36)
; expect:   ret i64 %r
; expect: }
; expect: define i64 @amdgcn.cmp.bool(i1 %c) {
; expect:   %z = zext i1 %c to i32
; expect:   %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %z, i32 0, i32 33)
; expect:   ret i64 %r
; expect: }
; expect: define i64 @amdgcn.cmp.merge(i32 %a, i32 %b) {
; expect:   %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %a, i32 %b, i32 40)
; expect:   ret i64 %r
; expect: }
; expect: define i1 @amdgcn.wqm_vote.const() {
; expect:   ret i1 true
; expect: }
; expect: define void @amdgcn.kill.true() {
; expect:   ret void
; expect: }
; expect: define i32 @amdgcn.dpp.old(i32 %a, i32 %b) {
; expect:   %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %b, i32 1, i32 15, i32 15, i1 true)
; expect:   ret i32 %r
; expect: }
; expect: declare float @llvm.minnum.f32(float, float)
