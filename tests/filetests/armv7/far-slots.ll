; Every kind of access, to slots beyond its own reach.
; targets: armv7
; run: @far(7) == 35
define i32 @far(i32 %x) {
  %big = alloca [100000 x i8], align 8
  %p = getelementptr i8, ptr %big, i32 70008
  %q = getelementptr i8, ptr %big, i32 99990
  %v = getelementptr i8, ptr %big, i32 5001
  %h = trunc i32 %x to i16
  store volatile i16 %h, ptr %q
  %d = sitofp i32 %x to double
  store volatile double %d, ptr %p
  %one = insertelement <4 x i32> poison, i32 %x, i32 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  store volatile <4 x i32> %all, ptr %v, align 1
  %h2 = load volatile i16, ptr %q
  %d2 = load volatile double, ptr %p
  %w = load volatile i32, ptr %v, align 1
  %a = zext i16 %h2 to i32
  %b = fptosi double %d2 to i32
  %c = mul i32 %w, 3
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}
