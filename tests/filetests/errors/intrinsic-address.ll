; passes: verify
; error: 6:3: the intrinsic `llvm.trap` has no address
declare void @llvm.trap()

define { ptr } @f() {
  ret { ptr } { ptr @llvm.trap }
}
