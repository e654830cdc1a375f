; Fast mode loads, stores and selects floats in core registers, and so has to copy them.
; targets: armv7
; flags: -regbankselect-fast
; stop-after: regbankselect
; fires: bank.copy bank.arm.memory bank.arm.select bank.arm.fp bank.arm.fcmp bank.arm.int bank.arm.wide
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
; expect:   %start:fpr(f32) in $d0, %count:gpr(i32) in $r0 = G_ARGUMENTS
; expect:   %start.gpr:gpr(i32) = COPY %start
; expect:   G_BR bb.1(i32 0, %start.gpr)
; expect: bb.1:
; expect:   %index:gpr(i32) = G_PHI
; expect:   %best:gpr(i32) = G_PHI
; expect:   %place.1:gpr(i32) = G_SHL %index, i32 2
; expect:   %place:gpr(i32) = G_ADD %place.1, @values
; expect:   %value:gpr(i32) = G_LOAD.i32 %place
; expect:   %value.fpr:fpr(f32) = COPY %value
; expect:   %doubled:fpr(f32) = G_FADD %value.fpr, %value.fpr
; expect:   %doubled.gpr:gpr(i32) = COPY %doubled
; expect:   G_STORE.i32 %doubled.gpr, @last
; expect:   %best.fpr:fpr(f32) = COPY %best
; expect:   %better:gpr(i32) = G_FCMP %doubled, %best.fpr, ogt
; expect:   %doubled.gpr.1:gpr(i32) = COPY %doubled
; expect:   %chosen:gpr(i32) = G_SELECT %better, %doubled.gpr.1, %best
; expect:   %next:gpr(i32) = G_ADD %index, i32 1
; expect:   %more:gpr(i32) = G_ICMP %next, %count, ult
; expect:   G_BRCOND %more, bb.3, bb.2
; expect: bb.3:
; expect:   G_BR bb.1(%next, %chosen)
; expect: bb.2:
; expect:   %chosen.fpr:fpr(f32) = COPY %chosen
; expect:   G_RET %chosen.fpr in $d0
