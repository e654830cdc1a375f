; fires: layout.dispatch
; run: @interpret(5) == 26
; run: @interpret(-1) == 2
; targets: x86_64 aarch64 armv7 riscv64 riscv32
@handlers = internal constant [3 x ptr] [ptr blockaddress(@interpret, %step), ptr blockaddress(@interpret, %double), ptr blockaddress(@interpret, %stop)]
@program = internal constant [6 x i8] c"\00\01\00\01\02\02"

define i32 @interpret(i32 %start) {
entry:
  br label %next
next:
  %at = phi ptr [ @program, %entry ], [ %after, %step ], [ %after, %double ]
  %value = phi i32 [ %start, %entry ], [ %more, %step ], [ %twice, %double ]
  %opcode = load volatile i8, ptr %at
  %after = getelementptr i8, ptr %at, i32 1
  %index = zext i8 %opcode to i32
  %slot = getelementptr ptr, ptr @handlers, i32 %index
  %handler = load ptr, ptr %slot
  indirectbr ptr %handler, [label %step, label %double, label %stop]
step:
  %more = add i32 %value, 1
  br label %next
double:
  %twice = shl i32 %value, 1
  br label %next
stop:
  ret i32 %value
}
