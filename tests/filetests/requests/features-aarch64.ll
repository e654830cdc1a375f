; targets: aarch64
; honours: crc

; has: crc32w
define i32 @with_crc(i32 %a) "target-features"="+crc" {
  %r = call i32 @llvm.aarch64.crc32w(i32 %a, i32 %a)
  ret i32 %r
}
