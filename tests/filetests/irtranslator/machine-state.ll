; targets: x86_64
; fires: call.target frame.address hint.barrier mem.tls
; run: @shifted_out(33) == 0
; run: @shifted_out(1) == 8
; run: @has_frame() == 1
; run: @through_assembly(6) == 6
; run: @next_ticket() == 41
; run: @large_frame(90000) == 9
@ticket = thread_local global i32 40

define i32 @shifted_out(i32 %count) {
  %shifted = call <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32> splat (i32 4), i32 %count)
  %r = extractelement <4 x i32> %shifted, i32 2
  ret i32 %r
}

define i32 @has_frame() {
  %local = alloca i32
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  %is_above = icmp ugt ptr %frame, %local
  %r = zext i1 %is_above to i32
  ret i32 %r
}

define i32 @through_assembly(i32 %x) {
  %r = call i32 asm sideeffect "", "=r,0,~{memory}"(i32 %x)
  ret i32 %r
}

define i32 @next_ticket() {
  %address = call ptr @llvm.threadlocal.address.p0(ptr @ticket)
  %old = load i32, ptr %address
  %r = add i32 %old, 1
  ret i32 %r
}

define i8 @large_frame(i32 %index) "probe-stack"="inline-asm" {
  %buffer = alloca [100000 x i8]
  %place = getelementptr i8, ptr %buffer, i32 %index
  store volatile i8 9, ptr %place
  %r = load volatile i8, ptr %place
  ret i8 %r
}
