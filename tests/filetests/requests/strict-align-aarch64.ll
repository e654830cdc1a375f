; targets: aarch64
; honours: strict-align
; fires: mem.strict-align
; has: ldrb
; has: strh
; run: @through(0x1122334455667788) == 0x1122334455667788
; run: @floats(2.5) == 2.5
define i64 @through(i64 %x) #0 {
  %room = alloca [10 x i8], align 2
  %at = getelementptr i8, ptr %room, i32 2
  store volatile i64 %x, ptr %at, align 2
  %r = load volatile i64, ptr %at, align 1
  ret i64 %r
}

define double @floats(double %x) #0 {
  %room = alloca [17 x i8]
  %at = getelementptr i8, ptr %room, i32 1
  %pair = insertelement <2 x double> zeroinitializer, double %x, i32 1
  store volatile <2 x double> %pair, ptr %at, align 1
  %second = getelementptr i8, ptr %room, i32 9
  %r = load volatile double, ptr %second, align 1
  ret double %r
}
attributes #0 = { "target-features"="+strict-align" }
