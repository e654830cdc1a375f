; passes: instcombine

; declines: amdgcn.rcp.undef: the operand is undef
define float @amdgcn.rcp.undef() {
  %r = call float @llvm.amdgcn.rcp.f32(float 0.0)
  ret float %r
}

; declines: amdgcn.rcp.const: it is not `strictfp`
define float @amdgcn.rcp.const() strictfp {
  %r = call float @llvm.amdgcn.rcp.f32(float 4.0) strictfp
  ret float %r
}

; declines: amdgcn.frexp.const: %a is constant
define i32 @amdgcn.frexp.const(float %a) {
  %r = call i32 @llvm.amdgcn.frexp.exp.i32.f32(float %a)
  ret i32 %r
}

; declines: amdgcn.frexp.undef: the operand is undef
define float @amdgcn.frexp.undef() {
  %r = call float @llvm.amdgcn.frexp.mant.f32(float 0x7FF8000000000000)
  ret float %r
}

; declines: amdgcn.class.trivial: the mask 1022 has every class or none
define i1 @amdgcn.class.trivial(float %a) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 1022)
  ret i1 %r
}

; declines: amdgcn.class.undef: the operand is undef
define i1 @amdgcn.class.undef(float %a) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 undef)
  ret i1 %r
}

; declines: amdgcn.class.const: %m is constant
define i1 @amdgcn.class.const(i32 %m) {
  %r = call i1 @llvm.amdgcn.class.f32(float 1.0, i32 %m)
  ret i1 %r
}

; declines: amdgcn.class.trim: the mask 259 has bits that cannot matter for %x
define i1 @amdgcn.class.trim(float %a) {
  %x = fadd ninf float %a, 1.0
  %r = call i1 @llvm.amdgcn.class.f32(float %x, i32 259)
  ret i1 %r
}

; declines: amdgcn.class.compare: the mask 2 is just the NaNs or just the zeros
define i1 @amdgcn.class.compare(float %a) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 2)
  ret i1 %r
}

; declines: amdgcn.class.compare: subnormals are kept, or they would equal zero
define i1 @amdgcn.class.compare.2(float %a) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 96)
  ret i1 %r
}

; declines: amdgcn.pack.undef: %b is undef
define <2 x half> @amdgcn.pack.undef(float %b) {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float undef, float %b)
  ret <2 x half> %r
}

; declines: amdgcn.pkrtz.const: %b is constant
define <2 x half> @amdgcn.pkrtz.const(float %b) {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 1.0, float %b)
  ret <2 x half> %r
}

; declines: amdgcn.bfe.zero: the width 32 is 0 modulo 64, or the source %a is undef
define i64 @amdgcn.bfe.zero(i64 %a) {
  %r = call i64 @llvm.amdgcn.ubfe.i64(i64 %a, i32 0, i32 32)
  ret i64 %r
}

; declines: amdgcn.bfe.wrap: the offset 31 or the width 31 is a constant of at least 32
define i32 @amdgcn.bfe.wrap(i32 %a) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 31, i32 31)
  ret i32 %r
}

; declines: amdgcn.bfe.shifts: %offset is constant
define i32 @amdgcn.bfe.shifts(i32 %a, i32 %offset) {
  %r = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 %offset, i32 8)
  ret i32 %r
}

; declines: amdgcn.exp.disabled: the enable bits 6 leave out a source that is not yet undefined
define void @amdgcn.exp.disabled(<2 x half> %a, <2 x half> %b) {
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 6, <2 x half> %a, <2 x half> %b, i1 true, i1 false)
  ret void
}

; declines: amdgcn.fmed3.nan: no operand is a signalling NaN
define float @amdgcn.fmed3.nan(float %a) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %a, float 0x7FF8000000000000, float 0x7FF4000000000000)
  ret float %r
}

; declines: amdgcn.fmed3.const: 1.000000e+00, 2.000000e+00 and 0x7FF8000000000000 are constant numbers
define float @amdgcn.fmed3.const() {
  %r = call float @llvm.amdgcn.fmed3.f32(float 1.0, float 2.0, float 0x7FF8000000000000)
  ret float %r
}

; declines: amdgcn.fmed3.order: IEEE mode is on, or no operand can be a NaN
define float @amdgcn.fmed3.order(float %a, float %b) "amdgpu-ieee"="false" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 1.0, float %a, float %b)
  ret float %r
}

; declines: amdgcn.cmp.const: 31 is the number of a predicate
define i64 @amdgcn.cmp.const() {
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 1, i32 2, i32 31)
  ret i64 %r
}

; declines: amdgcn.cmp.order: 16 is the number of a predicate
define i64 @amdgcn.cmp.order(float %a) {
  %r = call i64 @llvm.amdgcn.fcmp.i64.f32(float 1.0, float %a, i32 16)
  ret i64 %r
}

; declines: amdgcn.cmp.bool: %z extends a boolean, and is tested for being equal to true (-1)
define i64 @amdgcn.cmp.bool(i1 %c) {
  %z = zext i1 %c to i32
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %z, i32 -1, i32 32)
  ret i64 %r
}

; declines: amdgcn.cmp.merge: %z extends a comparison of integers of 2 to 64 bits, or of half, float or double
define i64 @amdgcn.cmp.merge(i128 %a, i128 %b) {
  %c = icmp slt i128 %a, %b
  %z = zext i1 %c to i32
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %z, i32 0, i32 33)
  ret i64 %r
}

; declines: amdgcn.wqm-vote.const: %a is constant
define i1 @amdgcn.wqm_vote.const(i1 %a) {
  %r = call i1 @llvm.amdgcn.wqm.vote(i1 %a)
  ret i1 %r
}

; declines: amdgcn.kill.true: false is true
define void @amdgcn.kill.true() {
  call void @llvm.amdgcn.kill(i1 false)
  ret void
}

; declines: amdgcn.dpp.old: the row mask (7) and the bank mask (15) are 15
define i32 @amdgcn.dpp.old(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %b, i32 1, i32 7, i32 15, i1 true)
  ret i32 %r
}

; declines: amdgcn.dpp.old: bound control (false) is set
define i32 @amdgcn.dpp.old.2(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %b, i32 1, i32 15, i32 15, i1 false)
  ret i32 %r
}
