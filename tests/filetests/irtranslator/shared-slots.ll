; stop-after: irtranslator
; fires: stack.share
; The first two never live together. The third is carried round the loop, past both.
; run: @slots(3) == 103
define i32 @slots(i32 %turns) {
entry:
  %first = alloca [4 x i32]
  %second = alloca [8 x i32]
  %carried = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %carried)
  store volatile i32 0, ptr %carried
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %first)
  store volatile i32 50, ptr %first
  call void @llvm.lifetime.end.p0(ptr %first)
  %old = load volatile i32, ptr %carried
  %new = add i32 %old, 1
  store volatile i32 %new, ptr %carried
  %again = icmp ult i32 %new, %turns
  br i1 %again, label %latch, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %carried)
  %r = add i32 %new, 100
  ret i32 %r
latch:
  call void @llvm.lifetime.start.p0(ptr %second)
  store volatile i32 60, ptr %second
  call void @llvm.lifetime.end.p0(ptr %second)
  br label %loop
}
; expect: ; @slots after irtranslator
; expect: bb.0:
; expect:   %turns:i32 in $rdi = G_ARGUMENTS
; expect:   G_STORE.i32 i32 0, %stack.carried, volatile
; expect:   G_BR bb.1
; expect: bb.1:
; expect:   G_STORE.i32 i32 50, %stack.first, volatile
; expect:   %old:i32 = G_LOAD.i32 %stack.carried, volatile
; expect:   %new:i32 = G_ADD %old, i32 1
; expect:   G_STORE.i32 %new, %stack.carried, volatile
; expect:   %again:i1 = G_ICMP %new, %turns, ult
; expect:   G_BRCOND %again, bb.2, bb.3
; expect: bb.2:
; expect:   G_STORE.i32 i32 60, %stack.first, volatile
; expect:   G_BR bb.1
; expect: bb.3:
; expect:   %r:i32 = G_ADD %new, i32 100
; expect:   G_RET %r in $rax
