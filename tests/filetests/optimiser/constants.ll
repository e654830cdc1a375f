; passes: sccp,adce,default<O2>
; fires: sccp.constant adce.unneeded adce.hint
; run: @f(5) == 1
define i32 @f(i32 %n) {
entry:
  %positive = icmp sgt i32 %n, 0
  call void @llvm.assume(i1 %positive)
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %next ]
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  %idle = phi i32 [ 0, %entry ], [ %more, %next ]
  %changed = icmp ne i32 %x, 1
  br i1 %changed, label %never, label %next
never:
  br label %next
next:
  %y = phi i32 [ 2, %never ], [ %x, %loop ]
  %more = add i32 %idle, %i
  %j = add nsw i32 %i, 1
  %again = icmp slt i32 %j, %n
  br i1 %again, label %loop, label %end
end:
  ret i32 %y
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @f(i32 %n) {
; expect: entry:
; expect:   ret i32 1
; expect: }
; expect: declare void @llvm.assume(i1)
