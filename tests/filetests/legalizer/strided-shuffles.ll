; targets: aarch64 armv7 x86_64 wasm32
; fires: vec.two-steps
; run: @interleave_four() == 6237376240507965419
; run: @interleave_four_halves() == -5923845578755992347
; run: @interleave_three() == 9148573357557508639
; run: @every_fourth() == -8249002451109477219
; run: @every_fourth_to_the_end() == 8392018238937129760
; run: @every_fourth_word() == -6021262488011112091
; run: @every_third() == -8157227878471479048
; run: @transpose() == 6203582016367107824
; run: @low_halves() == -3181247543441311294

@bytes = global [65 x i8] c"The quick brown fox jumps over the lazy dog, and 0123456789 more!", align 16

define i64 @digest(ptr %p, i32 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i64, ptr %p, i32 %i
  %word = load i64, ptr %at
  %scaled = mul i64 %sum, 1000003
  %more = add i64 %scaled, %word
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

define i64 @interleave_four() {
  %out = alloca <32 x i16>, align 16
  %v = load <32 x i16>, ptr @bytes, align 16
  %r = shufflevector <32 x i16> %v, <32 x i16> poison, <32 x i32> <i32 0, i32 8, i32 16, i32 24, i32 1, i32 9, i32 17, i32 25, i32 2, i32 10, i32 18, i32 26, i32 3, i32 11, i32 19, i32 27, i32 4, i32 12, i32 20, i32 28, i32 5, i32 13, i32 21, i32 29, i32 6, i32 14, i32 22, i32 30, i32 7, i32 15, i32 23, i32 31>
  store <32 x i16> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 8)
  ret i64 %digest
}

define i64 @interleave_four_halves() {
  %out = alloca <32 x i8>, align 16
  %v = load <32 x i8>, ptr @bytes, align 16
  %r = shufflevector <32 x i8> %v, <32 x i8> poison, <32 x i32> <i32 0, i32 8, i32 16, i32 24, i32 1, i32 9, i32 17, i32 25, i32 2, i32 10, i32 18, i32 26, i32 3, i32 11, i32 19, i32 27, i32 4, i32 12, i32 20, i32 28, i32 5, i32 13, i32 21, i32 29, i32 6, i32 14, i32 22, i32 30, i32 7, i32 15, i32 23, i32 31>
  store <32 x i8> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 4)
  ret i64 %digest
}

define i64 @interleave_three() {
  %out = alloca <24 x i16>, align 16
  %v = load <24 x i16>, ptr @bytes, align 16
  %r = shufflevector <24 x i16> %v, <24 x i16> poison, <24 x i32> <i32 0, i32 8, i32 16, i32 1, i32 9, i32 17, i32 2, i32 10, i32 18, i32 3, i32 11, i32 19, i32 4, i32 12, i32 20, i32 5, i32 13, i32 21, i32 6, i32 14, i32 22, i32 7, i32 15, i32 23>
  store <24 x i16> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 6)
  ret i64 %digest
}

define i64 @every_fourth() {
  %out = alloca <16 x i8>, align 16
  %v = load <63 x i8>, ptr @bytes, align 16
  %r = shufflevector <63 x i8> %v, <63 x i8> poison, <16 x i32> <i32 1, i32 5, i32 9, i32 13, i32 17, i32 21, i32 25, i32 29, i32 33, i32 37, i32 41, i32 45, i32 49, i32 53, i32 57, i32 61>
  store <16 x i8> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 2)
  ret i64 %digest
}

define i64 @every_fourth_to_the_end() {
  %out = alloca <8 x i8>, align 16
  %v = load <32 x i8>, ptr @bytes, align 16
  %r = shufflevector <32 x i8> %v, <32 x i8> poison, <8 x i32> <i32 3, i32 7, i32 11, i32 15, i32 19, i32 23, i32 27, i32 31>
  store <8 x i8> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 1)
  ret i64 %digest
}

define i64 @every_fourth_word() {
  %out = alloca <4 x i32>, align 16
  %v = load <15 x i32>, ptr @bytes, align 16
  %r = shufflevector <15 x i32> %v, <15 x i32> poison, <4 x i32> <i32 2, i32 6, i32 10, i32 14>
  store <4 x i32> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 2)
  ret i64 %digest
}

define i64 @every_third() {
  %out = alloca <8 x i16>, align 16
  %v = load <24 x i16>, ptr @bytes, align 16
  %r = shufflevector <24 x i16> %v, <24 x i16> poison, <8 x i32> <i32 2, i32 5, i32 8, i32 11, i32 14, i32 17, i32 20, i32 23>
  store <8 x i16> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 2)
  ret i64 %digest
}

define i64 @transpose() {
  %out = alloca <16 x i16>, align 16
  %v = load <16 x i16>, ptr @bytes, align 16
  %r = shufflevector <16 x i16> %v, <16 x i16> poison, <16 x i32> <i32 0, i32 8, i32 2, i32 10, i32 4, i32 12, i32 6, i32 14, i32 1, i32 9, i32 3, i32 11, i32 5, i32 13, i32 7, i32 15>
  store <16 x i16> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 4)
  ret i64 %digest
}

define i64 @low_halves() {
  %out = alloca <8 x i32>, align 16
  %v = load <8 x i32>, ptr @bytes, align 16
  %r = shufflevector <8 x i32> %v, <8 x i32> poison, <8 x i32> <i32 0, i32 1, i32 4, i32 5, i32 0, i32 1, i32 0, i32 1>
  store <8 x i32> %r, ptr %out, align 16
  %digest = call i64 @digest(ptr %out, i32 4)
  ret i64 %digest
}
