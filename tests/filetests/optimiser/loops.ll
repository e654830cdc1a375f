; passes: loop-rotate,simplifycfg,licm,sroa,indvars
; flags: -explain-declined
; fires: loop.rotate loop.preheader licm.hoist licm.load licm.declined licm.promote indvars.widen indvars.reduce
; run: @total(0, 3) == 0
; run: @total(4, 3) == 58
@sum = global i32 0
@extra = global i32 0
@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define i32 @total(i32 %n, i32 %k) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %end
body:
  %square = mul i32 %k, %k
  %extra = load i32, ptr @extra
  %index = sext i32 %i to i64
  %place = getelementptr inbounds i32, ptr @table, i64 %index
  %item = load i32, ptr %place
  %old = load i32, ptr @sum
  %a = add i32 %old, %item
  %b = add i32 %a, %square
  %c = add i32 %b, %k
  %new = add i32 %c, %extra
  store i32 %new, ptr @sum
  %next = add nsw i32 %i, 1
  br label %test
end:
  %r = load i32, ptr @sum
  ret i32 %r
}

define void @may.alias(ptr %to, ptr %from, i64 %stride) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %item = load i32, ptr %from
  %index = mul i64 %i, %stride
  %place = getelementptr i32, ptr %to, i64 %index
  store i32 %item, ptr %place
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @sum = global i32 0
; expect: @extra = global i32 0
; expect: @table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
; expect: define i32 @total(i32 %n, i32 %k) {
; expect: entry:
; expect:   %more.1 = icmp slt i32 0, %n
; expect:   br i1 %more.1, label %body.entry, label %end
; expect: body.entry:
; expect:   %square = mul i32 %k, %k
; expect:   %extra = load i32, ptr @extra
; expect:   %0 = load i32, ptr @sum
; expect:   %1 = sext i32 %n to i64
; expect:   br label %body
; expect: body:
; expect:   %i.1.1 = phi i64 [ 0, %body.entry ], [ %i.1.next, %body ]
; expect:   %2 = phi i32 [ %0, %body.entry ], [ %new, %body ]
; expect:   %3 = trunc i64 %i.1.1 to i32
; expect:   %place = getelementptr inbounds i32, ptr @table, i64 %i.1.1
; expect:   %item = load i32, ptr %place
; expect:   %a = add i32 %2, %item
; expect:   %b = add i32 %a, %square
; expect:   %c = add i32 %b, %k
; expect:   %new = add i32 %c, %extra
; expect:   %i.1.next = add nsw i64 %i.1.1, 1
; expect:   %4 = trunc i64 %i.1.next to i32
; expect:   %more = icmp slt i64 %i.1.next, %1
; expect:   br i1 %more, label %body, label %end.stores
; expect: end.stores:
; expect:   store i32 %new, ptr @sum
; expect:   br label %end
; expect: end:
; expect:   %r = load i32, ptr @sum
; expect:   ret i32 %r
; expect: }
; expect: define void @may.alias(ptr %to, ptr %from, i64 %stride) {
; expect: entry:
; expect:   br label %loop
; expect: loop:
; expect:   %index.1 = phi i64 [ 0, %entry ], [ %index.next, %loop ]
; expect:   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; expect:   %item = load i32, ptr %from
; expect:   %place = getelementptr i32, ptr %to, i64 %index.1
; expect:   store i32 %item, ptr %place
; expect:   %next = add i64 %i, 1
; expect:   %index.next = add i64 %index.1, %stride
; expect:   %more = icmp ne i64 %next, 100
; expect:   br i1 %more, label %loop, label %end
; expect: end:
; expect:   ret void
; expect: }
