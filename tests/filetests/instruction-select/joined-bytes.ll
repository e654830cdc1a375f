; One load replaces those of neighbouring bytes; the last three functions only look alike.
; run: @little32(1) == -986406126
; run: @big32(1) == 2738144598
; run: @little16(1) == 13475
; run: @big16(1) == 41780
; run: @with_a_gap(1) == 13330
; run: @mixed_order(1) == -986443101
; run: @around_a_store(1) == 41746

@bytes = global [8 x i8] c"\81\12\A3\34\C5\56\E7\78"

define i32 @little32(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %at1 = getelementptr inbounds i8, ptr %p, i32 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %moved1 = shl i32 %wide1, 8
  %so_far1 = or i32 %wide0, %moved1
  %at2 = getelementptr inbounds i8, ptr %p, i32 2
  %byte2 = load i8, ptr %at2
  %wide2 = zext i8 %byte2 to i32
  %moved2 = shl i32 %wide2, 16
  %so_far2 = or i32 %so_far1, %moved2
  %at3 = getelementptr inbounds i8, ptr %p, i32 3
  %byte3 = load i8, ptr %at3
  %wide3 = zext i8 %byte3 to i32
  %moved3 = shl i32 %wide3, 24
  %so_far3 = or i32 %so_far2, %moved3
  ret i32 %so_far3
}

define i64 @big32(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 1
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i64
  %moved0 = shl i64 %wide0, 24
  %at1 = getelementptr inbounds i8, ptr %p, i32 2
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i64
  %moved1 = shl i64 %wide1, 16
  %so_far1 = or i64 %moved0, %moved1
  %at2 = getelementptr inbounds i8, ptr %p, i32 3
  %byte2 = load i8, ptr %at2
  %wide2 = zext i8 %byte2 to i64
  %moved2 = shl i64 %wide2, 8
  %so_far2 = or i64 %so_far1, %moved2
  %at3 = getelementptr inbounds i8, ptr %p, i32 4
  %byte3 = load i8, ptr %at3
  %wide3 = zext i8 %byte3 to i64
  %so_far3 = or i64 %so_far2, %wide3
  ret i64 %so_far3
}

define i32 @little16(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 2
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %moved0 = shl i32 %wide0, 8
  %at1 = getelementptr inbounds i8, ptr %p, i32 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %so_far1 = or i32 %moved0, %wide1
  ret i32 %so_far1
}

define i32 @big16(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 1
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %moved0 = shl i32 %wide0, 8
  %at1 = getelementptr inbounds i8, ptr %p, i32 2
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %so_far1 = or i32 %moved0, %wide1
  ret i32 %so_far1
}

define i32 @with_a_gap(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %at1 = getelementptr inbounds i8, ptr %p, i32 2
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %moved1 = shl i32 %wide1, 8
  %so_far1 = or i32 %wide0, %moved1
  ret i32 %so_far1
}

define i32 @mixed_order(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %moved0 = shl i32 %wide0, 8
  %at1 = getelementptr inbounds i8, ptr %p, i32 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %so_far1 = or i32 %moved0, %wide1
  %at2 = getelementptr inbounds i8, ptr %p, i32 2
  %byte2 = load i8, ptr %at2
  %wide2 = zext i8 %byte2 to i32
  %moved2 = shl i32 %wide2, 16
  %so_far2 = or i32 %so_far1, %moved2
  %at3 = getelementptr inbounds i8, ptr %p, i32 3
  %byte3 = load i8, ptr %at3
  %wide3 = zext i8 %byte3 to i32
  %moved3 = shl i32 %wide3, 24
  %so_far3 = or i32 %so_far2, %moved3
  ret i32 %so_far3
}

define i32 @around_a_store(i32 %start) {
  %p = getelementptr i8, ptr @bytes, i32 %start
  %at0 = getelementptr inbounds i8, ptr %p, i32 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  store i8 1, ptr %p
  %at1 = getelementptr inbounds i8, ptr %p, i32 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %moved1 = shl i32 %wide1, 8
  %so_far1 = or i32 %wide0, %moved1
  ret i32 %so_far1
}
