; stop-after: machine-sink
; fires: sink.block sink.step
; run: @only_if_odd(3, 7) == 22
; run: @only_if_odd(4, 7) == 0
; run: @sum_below(5) == 10
; run: @old_value(1) == 5
@cell = global i32 5

define i32 @only_if_odd(i32 %x, i32 %y) {
  %product = mul i32 %x, %y
  %more = add i32 %product, 1
  %is_odd = trunc i32 %x to i1
  br i1 %is_odd, label %odd, label %even
odd:
  ret i32 %more
even:
  ret i32 0
}

define i32 @sum_below(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %next = add i32 %i, 1
  %total = add i32 %sum, %i
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %total
}

; The load must stay above the store.
define i32 @old_value(i1 %wanted) {
  %old = load i32, ptr @cell
  store i32 6, ptr @cell
  br i1 %wanted, label %yes, label %no
yes:
  ret i32 %old
no:
  ret i32 0
}
; expect: ; @only_if_odd after machine-sink
; expect: bb.0:
; expect:   %x:i32 in $rdi, %y:i32 in $rsi = G_ARGUMENTS
; expect:   %is_odd:i32 = G_AND %x, i32 1
; expect:   G_BRCOND %is_odd, bb.1, bb.2
; expect: bb.1:
; expect:   %product:i32 = G_MUL %x, %y
; expect:   %more:i32 = G_ADD %product, i32 1
; expect:   G_RET %more in $rax
; expect: bb.2:
; expect:   G_RET i32 0 in $rax
; expect: ; @sum_below after machine-sink
; expect: bb.0:
; expect:   %n:i32 in $rdi = G_ARGUMENTS
; expect:   G_BR bb.1(i32 0, i32 0)
; expect: bb.1:
; expect:   %i:i32 = G_PHI
; expect:   %sum:i32 = G_PHI
; expect:   %total:i32 = G_ADD %sum, %i
; expect:   %next:i32 = G_ADD %i, i32 1
; expect:   %again:i32 = G_ICMP %next, %n, ult
; expect:   G_BRCOND %again, bb.3, bb.2
; expect: bb.3:
; expect:   G_BR bb.1(%next, %total)
; expect: bb.2:
; expect:   G_RET %total in $rax
; expect: ; @old_value after machine-sink
; expect: bb.0:
; expect:   %wanted.passed:i32 in $rdi = G_ARGUMENTS
; expect:   %wanted:i32 = G_AND %wanted.passed, i32 1
; expect:   %old:i32 = G_LOAD.i32 @cell
; expect:   G_STORE.i32 i32 6, @cell
; expect:   G_BRCOND %wanted, bb.1, bb.2
; expect: bb.1:
; expect:   G_RET %old in $rax
; expect: bb.2:
; expect:   G_RET i32 0 in $rax
