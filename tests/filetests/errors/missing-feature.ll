; targets: x86_64
; error: 4:3: needs the feature `aes`
define <2 x i64> @round(<2 x i64> %state, <2 x i64> %key) {
  %r = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %state, <2 x i64> %key)
  ret <2 x i64> %r
}
