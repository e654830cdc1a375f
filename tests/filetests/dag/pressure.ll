; flags: -O0 -global-isel=0
; fires: dag.pressure dag.emit dag.link
; does-not-fire: regalloc.spill
; run: @sum_of_squares() == 2109
@table = global [18 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18]

define i32 @sum_of_squares() {
  %v0 = load i32, ptr getelementptr (i32, ptr @table, i32 0)
  %v1 = load i32, ptr getelementptr (i32, ptr @table, i32 1)
  %v2 = load i32, ptr getelementptr (i32, ptr @table, i32 2)
  %v3 = load i32, ptr getelementptr (i32, ptr @table, i32 3)
  %v4 = load i32, ptr getelementptr (i32, ptr @table, i32 4)
  %v5 = load i32, ptr getelementptr (i32, ptr @table, i32 5)
  %v6 = load i32, ptr getelementptr (i32, ptr @table, i32 6)
  %v7 = load i32, ptr getelementptr (i32, ptr @table, i32 7)
  %v8 = load i32, ptr getelementptr (i32, ptr @table, i32 8)
  %v9 = load i32, ptr getelementptr (i32, ptr @table, i32 9)
  %v10 = load i32, ptr getelementptr (i32, ptr @table, i32 10)
  %v11 = load i32, ptr getelementptr (i32, ptr @table, i32 11)
  %v12 = load i32, ptr getelementptr (i32, ptr @table, i32 12)
  %v13 = load i32, ptr getelementptr (i32, ptr @table, i32 13)
  %v14 = load i32, ptr getelementptr (i32, ptr @table, i32 14)
  %v15 = load i32, ptr getelementptr (i32, ptr @table, i32 15)
  %v16 = load i32, ptr getelementptr (i32, ptr @table, i32 16)
  %v17 = load i32, ptr getelementptr (i32, ptr @table, i32 17)
  %q0 = mul i32 %v0, %v0
  %q1 = mul i32 %v1, %v1
  %q2 = mul i32 %v2, %v2
  %q3 = mul i32 %v3, %v3
  %q4 = mul i32 %v4, %v4
  %q5 = mul i32 %v5, %v5
  %q6 = mul i32 %v6, %v6
  %q7 = mul i32 %v7, %v7
  %q8 = mul i32 %v8, %v8
  %q9 = mul i32 %v9, %v9
  %q10 = mul i32 %v10, %v10
  %q11 = mul i32 %v11, %v11
  %q12 = mul i32 %v12, %v12
  %q13 = mul i32 %v13, %v13
  %q14 = mul i32 %v14, %v14
  %q15 = mul i32 %v15, %v15
  %q16 = mul i32 %v16, %v16
  %q17 = mul i32 %v17, %v17
  %s1 = add i32 %q0, %q1
  %s2 = add i32 %s1, %q2
  %s3 = add i32 %s2, %q3
  %s4 = add i32 %s3, %q4
  %s5 = add i32 %s4, %q5
  %s6 = add i32 %s5, %q6
  %s7 = add i32 %s6, %q7
  %s8 = add i32 %s7, %q8
  %s9 = add i32 %s8, %q9
  %s10 = add i32 %s9, %q10
  %s11 = add i32 %s10, %q11
  %s12 = add i32 %s11, %q12
  %s13 = add i32 %s12, %q13
  %s14 = add i32 %s13, %q14
  %s15 = add i32 %s14, %q15
  %s16 = add i32 %s15, %q16
  %s17 = add i32 %s16, %q17
  ret i32 %s17
}
