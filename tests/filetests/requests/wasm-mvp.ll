; targets: wasm32
; lacks: extend8_s
; lacks: trunc_sat
; run: @extends(0x180) == -128
define i32 @extends(i32 %a) "target-cpu"="mvp" {
  %byte = trunc i32 %a to i8
  %r = sext i8 %byte to i32
  ret i32 %r
}

define i32 @converts(float %x) "target-cpu"="mvp" {
  %r = fptosi float %x to i32
  ret i32 %r
}
