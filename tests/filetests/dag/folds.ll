; stop-after: dag-combine
; flags: -O0 -global-isel=0
; fires: dag.forward-store dag.constants dag.identity dag.reassociate dag.extending-load dag.dead dag.chain dag.rewire
; run: @through_memory(5) == 47
; run: @conversions(200) == 200
; run: @far_field(7) == -1
@bytes = global [16 x i8] c"\00\00\00\00\00\00\00\00\00\00\00\00\00\FF\00\00"

define i32 @through_memory(i32 %x) {
  %pair = alloca [2 x i32]
  %other = getelementptr i32, ptr %pair, i32 1
  store i32 6, ptr %pair
  store i32 %x, ptr %other
  %six = load i32, ptr %pair
  %same = load i32, ptr %other
  %product = mul i32 %six, 7
  %zero = sub i32 %same, %x
  br label %later
later:
  %most = add i32 %product, %zero
  %r = add i32 %x, %most
  ret i32 %r
}

define i32 @conversions(i8 %x) {
  %wide = zext i8 %x to i64
  %back = trunc i64 %wide to i8
  %half = zext i8 %back to i16
  %r = sext i16 %half to i32
  ret i32 %r
}

define i32 @far_field(i32 %index) {
  %base = getelementptr i8, ptr @bytes, i32 %index
  %row = getelementptr i8, ptr %base, i32 4
  %field = getelementptr i8, ptr %row, i32 2
  %byte = load i8, ptr %field
  store i8 0, ptr %base
  %r = sext i8 %byte to i32
  ret i32 %r
}
; expect: ; @through_memory after dag-combine
; expect: bb.0:
; expect:   t0: ch = EntryToken
; expect:   t1: i32,ch = ARGUMENTS t0
; expect:   t2: ch = STORE<i32> t1:1, i32 6, %stack.pair
; expect:   t3: ch = STORE<i32> t2, t1, %stack.pair + 4
; expect:   t16: ch = CopyToReg t0, %x, t1
; expect:   t20: ch = TokenFactor t3, t16
; expect:   t9: ch = BR t20, bb.1
; expect: bb.1:
; expect:   t10: ch = EntryToken
; expect:   t17: i32,ch = CopyFromReg t10, %x
; expect:   t18: i32 = ADD t17, i32 42
; expect:   t19: ch = RET t10, t18 in $rax
; expect: ; @conversions after dag-combine
; expect: bb.0:
; expect:   t0: ch = EntryToken
; expect:   t1: i32,ch = ARGUMENTS t0
; expect:   t2: i8 = TRUNCATE t1
; expect:   t6: i32 = ZERO_EXTEND t2
; expect:   t7: ch = RET t1:1, t6 in $rax
; expect: ; @far_field after dag-combine
; expect: bb.0:
; expect:   t0: ch = EntryToken
; expect:   t1: i32,ch = ARGUMENTS t0
; expect:   t2: i64 = SIGN_EXTEND t1
; expect:   t3: i64 = ADD @bytes, t2
; expect:   t5: i64 = ADD t3, i64 6
; expect:   t6: i32,ch = SEXTLOAD<i8> t1:1, t5
; expect:   t7: ch = STORE<i8> t6:1, i8 0, t3
; expect:   t9: ch = RET t7, t6 in $rax
