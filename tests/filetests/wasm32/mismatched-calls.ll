; targets: wasm32
; run: @length() == 5
; run: @too_large() == 1
; run: @fixed_prototype(4096) == 4
@word = constant [6 x i8] c"hello\00"
@format = constant [3 x i8] c"%d\00"
@kept = global ptr null
declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare i32 @sprintf(ptr, ptr, i32)

define i64 @length() {
  %length = call i64 @strlen(ptr @word)
  ret i64 %length
}

define i1 @too_large() {
  %block = call ptr @malloc(i64 4294967300)
  store ptr %block, ptr @kept
  %failed = icmp eq ptr %block, null
  ret i1 %failed
}

define i32 @fixed_prototype(i32 %number) {
  %buffer = alloca [16 x i8]
  %length = call i32 @sprintf(ptr %buffer, ptr @format, i32 %number)
  ret i32 %length
}
