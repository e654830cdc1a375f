; Greedy mode keeps this loop in the float bank. float-loop-fast.ll has the same one.
; targets: armv7
; flags: -regbankselect-greedy
; stop-after: regbankselect
; fires: bank.load bank.store bank.phi bank.select
; does-not-fire: bank.copy
; run: @largest(0.5, 3) == 8.0
@values = global [3 x float] [float 1.0, float 4.0, float 2.0]
@last = global float 0.0
define float @largest(float %start, i32 %count) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %best = phi float [ %start, %entry ], [ %chosen, %loop ]
  %place = getelementptr float, ptr @values, i32 %index
  %value = load float, ptr %place
  %doubled = fadd float %value, %value
  store float %doubled, ptr @last
  %better = fcmp ogt float %doubled, %best
  %chosen = select i1 %better, float %doubled, float %best
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret float %chosen
}
; expect: ; @largest after regbankselect
; expect: bb.0:
; expect:   %0:fpr(f32) in $d0, %1:gpr(i32) in $r0 = G_ARGUMENTS
; expect:   G_BR bb.1(i32 0, %0)
; expect: bb.1:
; expect:   %3:gpr(i32) = G_PHI
; expect:   %4:fpr(f32) = G_PHI
; expect:   %18:gpr(i32) = G_SHL %3, i32 2
; expect:   %8:gpr(i32) = G_ADD %18, @values
; expect:   %9:fpr(f32) = G_LOAD.f32 %8
; expect:   %10:fpr(f32) = G_FADD %9, %9
; expect:   G_STORE.f32 %10, @last
; expect:   %19:gpr(i32) = G_FCMP %10, %4, ogt
; expect:   %20:fpr(f32) = G_SELECT %19, %10, %4
; expect:   %15:gpr(i32) = G_ADD %3, i32 1
; expect:   %21:gpr(i32) = G_ICMP %15, %1, ult
; expect:   G_BRCOND %21, bb.3, bb.2
; expect: bb.3:
; expect:   G_BR bb.1(%15, %20)
; expect: bb.2:
; expect:   G_RET %20 in $d0
