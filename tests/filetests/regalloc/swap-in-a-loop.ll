; stop-after: regalloc
; fires: regalloc.assign regalloc.copy
; run: @swap(10, 3, 1) == 7
; run: @swap(10, 3, 4) == -7
define i32 @swap(i32 %x, i32 %y, i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [%x, %entry], [%b, %loop]
  %b = phi i32 [%y, %entry], [%a, %loop]
  %i = phi i32 [%n, %entry], [%left, %loop]
  %left = add i32 %i, -1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %loop
end:
  %r = sub i32 %a, %b
  ret i32 %r
}
; expect: ; @swap after regalloc
; expect: bb.0:
; expect:   G_BR bb.1
; expect: bb.1:
; expect:   $rdx = lea.i32 [$rdx - 1]
; expect:   test.i32 $rdx, $rdx
; expect:   je bb.2, bb.3
; expect: bb.3:
; expect:   $rax = mov.i32 $rsi
; expect:   $rsi = mov.i32 $rdi
; expect:   $rdi = mov.i32 $rax
; expect:   G_BR bb.1
; expect: bb.2:
; expect:   $rdi = sub.i32 $rdi, $rsi
; expect:   $rax = mov.i32 $rdi
; expect:   ret $rax
