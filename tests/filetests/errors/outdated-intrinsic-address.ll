; passes: verify
; error: 6:11: the intrinsic `llvm.memset.p0i8.i64` has no address
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

define ptr @f() {
  ret ptr @llvm.memset.p0i8.i64
}
