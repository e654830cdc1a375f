; targets: x86_64 aarch64 armv7
; run: @objects(500000) == 500007

; The object is large enough for `memcpy`, and on armv7 it starts in registers.
define tailcc i32 @unpack(i32 %n, ptr byval([100 x i32]) %object) {
  %end = getelementptr i32, ptr %object, i32 99
  %first = load i32, ptr %object
  %last = load i32, ptr %end
  %sum = add i32 %first, %last
  %r = tail call tailcc i32 @pack(i32 %n, i32 %sum)
  ret i32 %r
}

define tailcc i32 @pack(i32 %n, i32 %sum) {
  %object = alloca [100 x i32]
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %more
out:
  ret i32 %sum
more:
  %m = sub i32 %n, 1
  %end = getelementptr i32, ptr %object, i32 99
  store i32 1, ptr %object
  store i32 %sum, ptr %end
  %r = tail call tailcc i32 @unpack(i32 %m, ptr byval([100 x i32]) %object)
  ret i32 %r
}

define i32 @objects(i32 %n) {
  %r = call tailcc i32 @pack(i32 %n, i32 7)
  ret i32 %r
}
