; passes: instcombine
; flags: -explain-declined
; fires: combine.declined

declare i32 @llvm.x86.bmi.bzhi.32(i32, i32)

define i32 @unknown_index(i32 %a, i32 %index) {
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 %a, i32 %index)
  ret i32 %r
}
