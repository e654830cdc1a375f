; passes: verify
define internal fastcc noundef i64 @f(i32 signext %0, float %1, ptr nonnull %2) #0 {
  %4 = add nuw nsw i32 %0, 1
  %5 = or disjoint i32 %4, 8
  %6 = fadd nnan nsz float %1, 1.0
  %7 = cmpxchg weak ptr %2, i32 %4, i32 %5 acq_rel monotonic, align 4
  store volatile float %6, ptr %2, align 4
  br label %8
8:
  %9 = zext nneg i32 %5 to i64
  ret i64 %9
}
attributes #0 = { nounwind "key"="value" }
; expect: target triple = "x86_64-linux-gnu"
; expect: define internal fastcc noundef i64 @f(i32 signext %0, float %1, ptr nonnull %2) #0 {
; expect:   %4 = add nuw nsw i32 %0, 1
; expect:   %5 = or disjoint i32 %4, 8
; expect:   %6 = fadd nnan nsz float %1, 1.000000e+00
; expect:   %7 = cmpxchg weak ptr %2, i32 %4, i32 %5 acq_rel monotonic, align 4
; expect:   store volatile float %6, ptr %2, align 4
; expect:   br label %8
; expect: 8:
; expect:   %9 = zext nneg i32 %5 to i64
; expect:   ret i64 %9
; expect: }
; expect: attributes #0 = { nounwind "key"="value" }
