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
; expect: x
