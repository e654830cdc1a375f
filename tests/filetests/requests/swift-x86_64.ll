; targets: x86_64
; honours: swiftcc cc16 swiftself swifterror
; fires: call.swifterror
; has: %r13
; has: %r12
define void @throws(ptr swiftself %self, ptr swifterror %error) {
  store ptr %self, ptr %error
  ret void
}

define swiftcc { i64, i64, i64, i64 } @named() {
  ret { i64, i64, i64, i64 } zeroinitializer
}

define cc16 { i64, i64, i64, i64 } @numbered() {
  ret { i64, i64, i64, i64 } zeroinitializer
}
