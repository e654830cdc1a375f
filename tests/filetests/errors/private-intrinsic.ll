; targets: x86_64
; error: 5:3: the intrinsic `llvm.x87.push`

define void @f(x86_fp80 %a) {
  call void @llvm.x87.push(x86_fp80 %a)
  ret void
}
