; passes: instcombine
; does-not-fire: amdgcn.rcp.undef amdgcn.rcp.const amdgcn.frexp.const amdgcn.frexp.undef amdgcn.class.trivial
; does-not-fire: amdgcn.class.undef amdgcn.class.const amdgcn.class.trim amdgcn.class.compare amdgcn.pack.undef
; does-not-fire: amdgcn.pkrtz.const amdgcn.bfe.zero amdgcn.bfe.wrap amdgcn.bfe.shifts amdgcn.exp.disabled
; does-not-fire: amdgcn.fmed3.nan amdgcn.fmed3.const amdgcn.fmed3.order amdgcn.cmp.const amdgcn.cmp.order
; does-not-fire: amdgcn.cmp.bool amdgcn.cmp.merge amdgcn.wqm-vote.const amdgcn.kill.true amdgcn.dpp.old

declare void @llvm.amdgcn.kill(i1)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)

define void @kept1() {
  call void @llvm.amdgcn.kill(i1 false)
  ret void
}

define i32 @kept2(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %b, i32 1, i32 7, i32 15, i1 true)
  ret i32 %r
}
