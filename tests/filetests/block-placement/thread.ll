; fires: layout.thread
; run: @pick(1) == 7
; run: @pick(0) == 9
define i32 @pick(i1 %c) {
  br i1 %c, label %hop, label %no
no:
  ret i32 9
hop:
  br label %yes
yes:
  ret i32 7
}
