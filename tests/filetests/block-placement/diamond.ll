; stop-after: block-placement
; fires: layout.fall-through layout.invert
declare void @work()
define void @f(i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %call, label %hop
call:
  call void @work()
  br label %end
hop:
  br label %end
end:
  ret void
}
; expect: ; @f after block-placement
; expect: bb.0:
; expect:   test.i32 $rdi, $rdi
; expect:   jne bb.4
; expect: bb.1:
; expect:   call @work
; expect: bb.3:
; expect:   ret
; expect: bb.4:
; expect:   ret
