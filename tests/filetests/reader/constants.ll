; passes: verify
@"a name" = private unnamed_addr constant [4 x i8] c"a\22\0A\00", align 1
@floats = global { half, float, double, fp128 } { half 0xH3C00, float 0x3FB99999A0000000, double -2.5e10, fp128 0xL00000000000000003FFF000000000000 }
@packed = internal global <{ i1, i129 }> <{ i1 true, i129 -340282366920938463463374607431768211456 }>
@lanes = weak global <2 x i16> <i16 1, i16 poison>, section "lanes"
@inside = global ptr getelementptr inbounds (i8, ptr @"a name", i64 2)
@distance = global i64 sub (i64 ptrtoint (ptr @floats to i64), i64 ptrtoint (ptr @lanes to i64))
@other = alias i64, ptr @distance
; expect: target triple = "x86_64-linux-gnu"
; expect: @"a name" = private unnamed_addr constant [4 x i8] c"a\22\0A\00", align 1
; expect: @floats = global { half, float, double, fp128 } { half 0xH3C00, float 0x3FB99999A0000000, double -2.500000e+10, fp128 0xL00000000000000003FFF000000000000 }
; expect: @packed = internal global <{ i1, i129 }> <{ i1 true, i129 -340282366920938463463374607431768211456 }>
; expect: @lanes = weak global <2 x i16> <i16 1, i16 poison>, section "lanes"
; expect: @inside = global ptr getelementptr inbounds (i8, ptr @"a name", i64 2)
; expect: @distance = global i64 sub (i64 ptrtoint (ptr @floats to i64), i64 ptrtoint (ptr @lanes to i64))
; expect: @other = alias i64, ptr @distance
