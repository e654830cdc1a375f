; targets: wasm32
; fires: wasm.coalesce wasm.hoist-copy wasm.thread
; run: @late_use(50) == 196
; run: @rotate(9, 2, 3) == -7
; run: @rotate(9, 2, 4) == 7
; run: @guarded(9, 0) == -1
; run: @guarded(9, 2) == 4
; run: @guarded(99, 4) == 0

; The old count is read after the new one is made, and after the loop.
define i32 @late_use(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %old = mul i32 %sum, 3
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  %again = icmp slt i32 %old, %n
  br i1 %again, label %loop, label %done
done:
  %r = mul i32 %i, %more
  ret i32 %r
}

define i32 @rotate(i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %fewer = sub i32 %left, 1
  %again = icmp sgt i32 %left, 0
  br i1 %again, label %loop, label %done
done:
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @guarded(i32 %a, i32 %b) {
entry:
  %none = icmp eq i32 %b, 0
  br i1 %none, label %done, label %divide
divide:
  %quotient = udiv i32 %a, %b
  %small = icmp ult i32 %quotient, 10
  br i1 %small, label %done, label %again
again:
  %rest = urem i32 %quotient, %b
  br label %done
done:
  %r = phi i32 [ -1, %entry ], [ %quotient, %divide ], [ %rest, %again ]
  ret i32 %r
}
