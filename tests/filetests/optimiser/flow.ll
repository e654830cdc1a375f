; passes: simplifycfg
; fires: cfg.merge cfg.bypass cfg.one-way cfg.negated cfg.two-way cfg.expected cfg.thread cfg.select cfg.sink
; run: @larger(3, 8) == 8
; run: @larger(3, -8) == 3
; run: @both(4, 6) == 1
; run: @both(4, 0) == 2
; run: @both(0, 6) == 2
@seen = global i32 0

define i32 @larger(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  %not = xor i1 %less, true
  br i1 %not, label %first, label %second
first:
  br label %join
second:
  br label %join
join:
  %r = phi i32 [ %a, %first ], [ %b, %second ]
  br i1 %less, label %end, label %end
end:
  ret i32 %r
}

define i32 @both(i32 %a, i32 %b) {
entry:
  switch i32 %a, label %second [ i32 0, label %join ]
second:
  store i32 %a, ptr @seen
  %set = icmp ne i32 %b, 0
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %set, %second ]
  br i1 %both, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define ptr @child(ptr %node, i1 %goes.left) {
entry:
  br i1 %goes.left, label %left, label %right
left:
  %l = load ptr, ptr %node
  br label %join
right:
  %second = getelementptr ptr, ptr %node, i32 1
  %r = load ptr, ptr %second
  br label %join
join:
  %child = phi ptr [ %l, %left ], [ %r, %right ]
  ret ptr %child
}

define i32 @likely(i1 %c) {
entry:
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 true)
  br i1 %hint, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
; expect: target triple = "x86_64-linux-gnu"
; expect: @seen = global i32 0
; expect: define i32 @larger(i32 %a, i32 %b) {
; expect: entry:
; expect:   %less = icmp slt i32 %a, %b
; expect:   %r.1 = select i1 %less, i32 %b, i32 %a
; expect:   ret i32 %r.1
; expect: }
; expect: define i32 @both(i32 %a, i32 %b) {
; expect: entry:
; expect:   %0 = icmp eq i32 %a, 0
; expect:   br i1 %0, label %no, label %second
; expect: second:
; expect:   store i32 %a, ptr @seen
; expect:   %set = icmp ne i32 %b, 0
; expect:   br i1 %set, label %yes, label %no
; expect: yes:
; expect:   ret i32 1
; expect: no:
; expect:   ret i32 2
; expect: }
; expect: define ptr @child(ptr %node, i1 %goes.left) {
; expect: entry:
; expect:   %second = getelementptr ptr, ptr %node, i32 1
; expect:   %l.1.1 = select i1 %goes.left, ptr %node, ptr %second
; expect:   %0 = load ptr, ptr %l.1.1
; expect:   ret ptr %0
; expect: }
; expect: define i32 @likely(i1 %c) {
; expect: entry:
; expect:   br i1 %c, label %yes, label %no, !prof !{!"branch_weights", i32 2000, i32 1}
; expect: yes:
; expect:   ret i32 1
; expect: no:
; expect:   ret i32 2
; expect: }
; expect: declare i1 @llvm.expect.i1(i1, i1)
