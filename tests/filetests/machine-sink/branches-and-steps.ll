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
; expect:
