; passes: sroa,instcombine
; fires: sroa.cut sroa.phi sroa.select
; run: @halves(0x0000000500000003) == 8
; run: @pair(1, 4) == 4
; run: @choice(0, 4) == 9
define i32 @halves(i64 %both) {
  %local = alloca { i32, i32 }
  store i64 %both, ptr %local
  %second = getelementptr i8, ptr %local, i32 4
  %a = load i32, ptr %local
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @pair(i1 %c, i32 %x) {
entry:
  br i1 %c, label %some, label %join
some:
  %made = insertvalue { i1, i32 } { i1 true, i32 poison }, i32 %x, 1
  br label %join
join:
  %option = phi { i1, i32 } [ zeroinitializer, %entry ], [ %made, %some ]
  %r = extractvalue { i1, i32 } %option, 1
  ret i32 %r
}

define i32 @choice(i1 %c, i32 %x) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 9, ptr %b
  %either = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %either
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @halves(i64 %both) {
; expect:   %1 = trunc i64 %both to i32
; expect:   %2 = lshr i64 %both, 32
; expect:   %3 = trunc i64 %2 to i32
; expect:   %r = add i32 %1, %3
; expect:   ret i32 %r
; expect: }
; expect: define i32 @pair(i1 %c, i32 %x) {
; expect: entry:
; expect:   br i1 %c, label %some, label %join
; expect: some:
; expect:   br label %join
; expect: join:
; expect:   %option.2 = phi i32 [ 0, %entry ], [ %x, %some ]
; expect:   ret i32 %option.2
; expect: }
; expect: define i32 @choice(i1 %c, i32 %x) {
; expect:   %1 = select i1 %c, i32 %x, i32 9
; expect:   ret i32 %1
; expect: }
