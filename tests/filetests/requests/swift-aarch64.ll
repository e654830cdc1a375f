; targets: aarch64
; honours: swiftself swifterror
; fires: call.swifterror
; has: x20
; has: x21
define void @throws(ptr swiftself %self, ptr swifterror %error) {
  store ptr %self, ptr %error
  ret void
}
