; stop-after: dag-build
; flags: -O0 -global-isel=0
; fires: dag.entry dag.node dag.token-factor dag.copy dag.share
; run: @in_memory(3, 4) == 21
; run: @in_memory(0, 4) == 0
@first = global i32 0
@second = global i32 0

define i32 @in_memory(i32 %x, i32 %y) {
  store volatile i32 %x, ptr @first
  store volatile i32 %y, ptr @second
  %a = load i32, ptr @first
  %b = load i32, ptr @second
  %again = load i32, ptr @first
  %sum = add i32 %a, %b
  store i32 %sum, ptr @first
  %is_zero = icmp eq i32 %again, 0
  br i1 %is_zero, label %none, label %some
some:
  %r = mul i32 %sum, %a
  ret i32 %r
none:
  ret i32 0
}
; expect: ; @in_memory after dag-build
; expect: bb.0:
; expect:   t0: ch = EntryToken
; expect:   t1: i32,i32,ch = ARGUMENTS t0
; expect:   t2: ch = STORE<i32, volatile> t1:2, t1, @first
; expect:   t3: ch = STORE<i32, volatile> t2, t1:1, @second
; expect:   t4: i32,ch = LOAD<i32> t3, @first
; expect:   t5: i32,ch = LOAD<i32> t3, @second
; expect:   t7: i32 = ADD t4, t5
; expect:   t8: ch = TokenFactor t4:1, t5:1
; expect:   t9: ch = STORE<i32> t8, t7, @first
; expect:   t10: i1 = SETCC t4, i32 0, eq
; expect:   t15: ch = CopyToReg t0, %sum, t7
; expect:   t17: ch = CopyToReg t0, %a, t4
; expect:   t21: ch = TokenFactor t9, t15, t17
; expect:   t11: ch = BRCOND t21, t10, bb.1, bb.2
; expect: bb.1:
; expect:   t12: ch = EntryToken
; expect:   t13: ch = RET t12, i32 0 in $rax
; expect: bb.2:
; expect:   t14: ch = EntryToken
; expect:   t16: i32,ch = CopyFromReg t14, %sum
; expect:   t18: i32,ch = CopyFromReg t14, %a
; expect:   t19: i32 = MUL t16, t18
; expect:   t20: ch = RET t14, t19 in $rax
