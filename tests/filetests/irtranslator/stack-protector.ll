; fires: ssp.select ssp.guard ssp.intrinsic ssp.layout ssp.check ssp.fail
; run: @guarded(3) == 7
define i8 @guarded(i32 %index) sspstrong {
  %buffer = alloca [16 x i8]
  %place = getelementptr i8, ptr %buffer, i32 %index
  store volatile i8 7, ptr %place
  %r = load volatile i8, ptr %place
  ret i8 %r
}
