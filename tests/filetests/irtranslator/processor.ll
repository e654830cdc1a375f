; targets: x86_64 aarch64 armv7
; flags: -O0
; fires: fp.mode stack.save hint.prefetch hint.cycles trap.plain trap.ubsan frame.return eh.cfa eh.unwindinit
; run: @third_rounded(2, 3.0) == 0x3EAAAAAB
; run: @third_rounded(3, 3.0) == 0x3EAAAAAA
; run: @stack_comes_back(64) == 1
; run: @harmless(0) == 1
; run: @knows_its_caller() == 1
define i32 @third_rounded(i32 %mode, float %three) {
  call void @llvm.set.rounding(i32 %mode)
  %third = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float %three, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 1)
  %r = bitcast float %third to i32
  ret i32 %r
}

define i1 @stack_comes_back(i32 %size) {
  %saved = call ptr @llvm.stacksave.p0()
  %first = alloca i8, i32 %size
  call void @llvm.stackrestore.p0(ptr %saved)
  %second = alloca i8, i32 %size
  %r = icmp eq ptr %first, %second
  ret i1 %r
}

define i32 @harmless(i32 %fault) {
  call void @llvm.prefetch.p0(ptr null, i32 0, i32 3, i32 1)
  %now = call i64 @llvm.readcyclecounter()
  switch i32 %fault, label %fine [i32 1, label %plain
                                  i32 2, label %coded]
plain:
  call void @llvm.trap()
  unreachable
coded:
  call void @llvm.ubsantrap(i8 3)
  unreachable
fine:
  ret i32 1
}

define internal ptr @return_address() {
  call void @llvm.eh.unwind.init()
  %cfa = call ptr @llvm.eh.dwarf.cfa(i32 0)
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}

define i1 @knows_its_caller() {
  %place = call ptr @return_address()
  %at = ptrtoint ptr %place to i64
  %distance = sub i64 %at, ptrtoint (ptr @knows_its_caller to i64)
  %r = icmp ult i64 %distance, 64
  ret i1 %r
}
