; passes: verify
; error: 3:1: the intrinsic `llvm.trap` has no address
@table = global [1 x ptr] [ptr @llvm.trap]
declare void @llvm.trap()
