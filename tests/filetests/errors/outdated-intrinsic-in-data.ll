; passes: verify
; error: 3:23: the intrinsic `llvm.memset.p0i8.i64` has no address
@pointer = global ptr @llvm.memset.p0i8.i64
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
