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
; expect:   %0:fpr(f32) in $d0, %1:gpr(i32) in $r0 = G_ARGUMENTS
; expect:   %22:gpr(i32) = COPY %0
; expect:   G_BR bb.1(i32 0, %22)
; expect: bb.1:
; expect:   %3:gpr(i32) = G_PHI
; expect:   %4:gpr(i32) = G_PHI
; expect:   %18:gpr(i32) = G_SHL %3, i32 2
; expect:   %8:gpr(i32) = G_ADD %18, @values
; expect:   %9:gpr(i32) = G_LOAD.i32 %8
; expect:   %23:fpr(f32) = COPY %9
; expect:   %10:fpr(f32) = G_FADD %23, %23
; expect:   %24:gpr(i32) = COPY %10
; expect:   G_STORE.i32 %24, @last
; expect:   %25:fpr(f32) = COPY %4
; expect:   %19:gpr(i32) = G_FCMP %10, %25, ogt
; expect:   %26:gpr(i32) = COPY %10
; expect:   %20:gpr(i32) = G_SELECT %19, %26, %4
; expect:   %15:gpr(i32) = G_ADD %3, i32 1
; expect:   %21:gpr(i32) = G_ICMP %15, %1, ult
; expect:   G_BRCOND %21, bb.3, bb.2
; expect: bb.3:
; expect:   G_BR bb.1(%15, %20)
; expect: bb.2:
; expect:   %27:fpr(f32) = COPY %20
; expect:   G_RET %27 in $d0
