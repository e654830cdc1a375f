; targets: aarch64
; honours: nonlazybind RtLibUseGOT
; has: blr
; lacks: bl early
; lacks: bl memcpy
declare void @early() nonlazybind ; no lazy stub

define void @f(ptr %to, ptr %from, i32 %bytes) {
  call void @early()
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %bytes, i1 false)
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"RtLibUseGOT", i32 1}
