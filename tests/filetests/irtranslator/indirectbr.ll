; fires: flow.indirectbr flow.phi
; run: @jump(1) == 2
; run: @jump(0) == 1
define i32 @jump(i1 %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@jump, %first), ptr blockaddress(@jump, %second)
  indirectbr ptr %to, [label %first, label %second]
first:
  br label %second
second:
  %r = phi i32 [1, %entry], [2, %first]
  ret i32 %r
}
