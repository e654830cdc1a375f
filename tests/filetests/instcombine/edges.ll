; Forms that are easy to miss, and rewrites that must drop a promise.
; passes: instcombine
@text = constant [8 x i8] c"abcdefgh"
declare ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
declare i32 @personality(...)
declare i32 @reads(i32) memory(read) willreturn nounwind
declare i32 @may_spin(i32) memory(none) nounwind
declare void @insists(ptr nonnull noundef)
declare void @hopes(ptr nonnull)
declare void @takes(ptr, ptr)

define float @gives_float() {
  ret float 1.0
}

; The low bits are no longer zero, so `exact` goes.
define i32 @exact_shift_of_bswap(i32 %a) {
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %r = lshr exact i32 %s, 24
  ret i32 %r
}

define i8 @nuw_trunc_of_funnel(i32 %a, i32 %b) {
  %f = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 8)
  %r = trunc nuw i32 %f to i8
  ret i8 %r
}

define i32 @poison_lanes_drop_noundef() {
  %r = call i32 @llvm.x86.sse.cvtss2si(<4 x float> noundef <float 1.0, float 2.0, float 3.0, float 4.0>)
  ret i32 %r
}

define float @class_of_the_negation(float %a) {
  %n = fneg float %a
  %r = call float @llvm.fabs.f32(float nofpclass(pinf) %n)
  ret float %r
}

define void @truncating_store_stays(ptr %p, <16 x i32> %a) {
  call void @llvm.x86.avx512.mask.pmov.db.mem.512(ptr %p, <16 x i32> %a, i16 3)
  ret void
}

define <4 x float> @strict_rounding_stays(<4 x float> %a) strictfp {
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 1) strictfp
  ret <4 x float> %r
}

define { i64, i1 } @wide_overflow() {
  %r = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 -1, i64 -1)
  ret { i64, i1 } %r
}

define i128 @widest_saturation() {
  %r = call i128 @llvm.sadd.sat.i128(i128 170141183460469231731687303715884105727, i128 1)
  ret i128 %r
}

define double @constant_power() {
  %r = call double @llvm.powi.f64.i32(double 2.0, i32 -3)
  ret double %r
}

define i32 @stated_range(i32 range(i32 16, 32) %a) {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}

define i32 @stated_number(double nofpclass(nan) %a) {
  %r = call i32 @llvm.nvvm.d2i.rz(double %a)
  ret i32 %r
}

define <4 x i32> @assumed_alignment(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %p)
  ret <4 x i32> %r
}

define void @tested_alignment(ptr %p, i64 %n) {
  %address = ptrtoint ptr %p to i64
  %low = and i64 %address, 31
  %aligned = icmp eq i64 %low, 0
  call void @llvm.assume(i1 %aligned)
  %q = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  ret void
}

define void @result_alignment(ptr sret(i64) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 7, i1 false)
  ret void
}

define i16 @bytes_of_a_string() {
  %p = getelementptr i8, ptr @text, i64 1
  %r = load i16, ptr %p, align 1
  ret i16 %r
}

define i32 @constant_expression() {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> bitcast (<2 x i64> <i64 -1, i64 2147483648> to <4 x float>))
  ret i32 %r
}

define <8 x i16> @lanes_behind_an_identity_shuffle(<4 x i32> %a, <4 x i32> %b) {
  %c = insertelement <4 x i32> %a, i32 0, i32 0
  %p = call <8 x i16> @llvm.x86.sse41.packusdw(<4 x i32> %c, <4 x i32> %b)
  %r = shufflevector <8 x i16> %p, <8 x i16> poison, <8 x i32> <i32 poison, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i16> %r
}

define <4 x i32> @moves_become_a_shuffle(<4 x i32> %a, <4 x i32> %b) {
  %x = extractelement <4 x i32> %b, i32 3
  %y = extractelement <4 x i32> %b, i32 0
  %z = extractelement <4 x i32> %a, i32 0
  %p = insertelement <4 x i32> %a, i32 %x, i32 0
  %q = insertelement <4 x i32> %p, i32 %y, i32 1
  %r = insertelement <4 x i32> %q, i32 %z, i32 2
  ret <4 x i32> %r
}

define void @unused_results() {
  %a = call i32 @reads(i32 1)
  %b = call i32 @may_spin(i32 1)
  ret void
}

define void @passed_before(ptr %p, ptr %q) {
  call void @insists(ptr %p)
  call void @hopes(ptr %q)
  call void @takes(ptr %p, ptr %q)
  ret void
}

define void @guard_past_a_safe_load(i1 %a, ptr dereferenceable(1) %p) nofree nosync {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  %b = load i1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"() ]
  ret void
}

define i32 @invokes() personality ptr @personality {
  %p = invoke ptr @_Znwm(i64 8) to label %made unwind label %failed
made:
  call void @_ZdlPv(ptr %p)
  %r = invoke i32 @gives_float() to label %done unwind label %failed
done:
  ret i32 %r
failed:
  %e = landingpad { ptr, i32 } cleanup
  ret i32 0
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @text = constant [8 x i8] c"abcdefgh"
; expect: declare ptr @_Znwm(i64)
; expect: declare void @_ZdlPv(ptr)
; expect: declare i32 @personality(...)
; expect: declare i32 @reads(i32) memory(read) willreturn nounwind
; expect: declare i32 @may_spin(i32) memory(none) nounwind
; expect: declare void @insists(ptr nonnull noundef)
; expect: declare void @hopes(ptr nonnull)
; expect: declare void @takes(ptr, ptr)
; expect: define float @gives_float() {
; expect:   ret float 1.000000e+00
; expect: }
; expect: define i32 @exact_shift_of_bswap(i32 %a) {
; expect:   %r = and i32 %a, 255
; expect:   ret i32 %r
; expect: }
; expect: define i8 @nuw_trunc_of_funnel(i32 %a, i32 %b) {
; expect:   %1 = lshr i32 %b, 24
; expect:   %r = trunc i32 %1 to i8
; expect:   ret i8 %r
; expect: }
; expect: define i32 @poison_lanes_drop_noundef() {
; expect:   %r = call i32 @llvm.x86.sse.cvtss2si(<4 x float> <float 1.000000e+00, float poison, float poison, float poison>)
; expect:   ret i32 %r
; expect: }
; expect: define float @class_of_the_negation(float %a) {
; expect:   %r = call float @llvm.fabs.f32(float %a)
; expect:   ret float %r
; expect: }
; expect: define void @truncating_store_stays(ptr %p, <16 x i32> %a) {
; expect:   call void @llvm.x86.avx512.mask.pmov.db.mem.512(ptr %p, <16 x i32> %a, i16 3)
; expect:   ret void
; expect: }
; expect: define <4 x float> @strict_rounding_stays(<4 x float> %a) strictfp {
; expect:   %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 1) strictfp
; expect:   ret <4 x float> %r
; expect: }
; expect: define { i64, i1 } @wide_overflow() {
; expect:   ret { i64, i1 } { i64 1, i1 true }
; expect: }
; expect: define i128 @widest_saturation() {
; expect:   ret i128 170141183460469231731687303715884105727
; expect: }
; expect: define double @constant_power() {
; expect:   ret double 1.250000e-01
; expect: }
; expect: define i32 @stated_range(i32 range(i32 16, 32) %a) {
; expect:   ret i32 27
; expect: }
; expect: define i32 @stated_number(double nofpclass(nan) %a) {
; expect:   %r = call i32 @llvm.fptosi.sat.i32.f64(double %a)
; expect:   ret i32 %r
; expect: }
; expect: define <4 x i32> @assumed_alignment(ptr %p) {
; expect:   call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
; expect:   %r = load <4 x i32>, ptr %p, align 16
; expect:   ret <4 x i32> %r
; expect: }
; expect: define void @tested_alignment(ptr %p, i64 %n) {
; expect:   %address = ptrtoint ptr %p to i64
; expect:   %low = and i64 %address, 31
; expect:   %aligned = icmp eq i64 %low, 0
; expect:   call void @llvm.assume(i1 %aligned)
; expect:   %q = getelementptr i8, ptr %p, i64 8
; expect:   call void @llvm.memset.p0.i64(ptr align 8 %q, i8 0, i64 %n, i1 false)
; expect:   ret void
; expect: }
; expect: define void @result_alignment(ptr sret(i64) %p) {
; expect:   call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 7, i1 false)
; expect:   ret void
; expect: }
; expect: define i16 @bytes_of_a_string() {
; expect:   ret i16 25442
; expect: }
; expect: define i32 @constant_expression() {
; expect:   ret i32 7
; expect: }
; expect: define <8 x i16> @lanes_behind_an_identity_shuffle(<4 x i32> %a, <4 x i32> %b) {
; expect:   %p = call <8 x i16> @llvm.x86.sse41.packusdw(<4 x i32> %a, <4 x i32> %b)
; expect:   ret <8 x i16> %p
; expect: }
; expect: define <4 x i32> @moves_become_a_shuffle(<4 x i32> %a, <4 x i32> %b) {
; expect:   %r = shufflevector <4 x i32> %b, <4 x i32> %a, <4 x i32> <i32 3, i32 0, i32 4, i32 7>
; expect:   ret <4 x i32> %r
; expect: }
; expect: define void @unused_results() {
; expect:   %b = call i32 @may_spin(i32 1)
; expect:   ret void
; expect: }
; expect: define void @passed_before(ptr %p, ptr %q) {
; expect:   call void @insists(ptr %p)
; expect:   call void @hopes(ptr %q)
; expect:   call void @takes(ptr nonnull %p, ptr %q)
; expect:   ret void
; expect: }
; expect: define void @guard_past_a_safe_load(i1 %a, ptr dereferenceable(1) %p) nofree nosync {
; expect:   %b = load i1, ptr %p
; expect:   %1 = select i1 %a, i1 %b, i1 false
; expect:   call void (i1, ...) @llvm.experimental.guard(i1 %1) [ "deopt"() ]
; expect:   ret void
; expect: }
; expect: define i32 @invokes() personality ptr @personality {
; expect:   invoke void @llvm.donothing() to label %made unwind label %failed
; expect: made:
; expect:   %r = invoke float @gives_float() to label %done unwind label %failed
; expect: done:
; expect:   %1 = bitcast float %r to i32
; expect:   ret i32 %1
; expect: failed:
; expect:   %e = landingpad { ptr, i32 } cleanup
; expect:   ret i32 0
; expect: }
; expect: declare i32 @llvm.bswap.i32(i32)
; expect: declare i32 @llvm.fshl.i32(i32, i32, i32)
; expect: declare i32 @llvm.x86.sse.cvtss2si(<4 x float>)
; expect: declare float @llvm.fabs.f32(float)
; expect: declare void @llvm.x86.avx512.mask.pmov.db.mem.512(ptr, <16 x i32>, i16)
; expect: declare <4 x float> @llvm.x86.sse41.round.ps(<4 x float>, i32)
; expect: declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
; expect: declare i128 @llvm.sadd.sat.i128(i128, i128)
; expect: declare double @llvm.powi.f64.i32(double, i32)
; expect: declare i32 @llvm.ctlz.i32(i32, i1)
; expect: declare i32 @llvm.nvvm.d2i.rz(double)
; expect: declare i32 @llvm.fptosi.sat.i32.f64(double)
; expect: declare void @llvm.assume(i1)
; expect: declare <4 x i32> @llvm.ppc.altivec.lvx(ptr)
; expect: declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
; expect: declare i32 @llvm.x86.sse.movmsk.ps(<4 x float>)
; expect: declare <8 x i16> @llvm.x86.sse41.packusdw(<4 x i32>, <4 x i32>)
; expect: declare void @llvm.experimental.guard(i1, ...)
; expect: declare void @llvm.donothing()
