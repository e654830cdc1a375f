; An index that only the legalizer finds to be constant, and out of range.
; run: @past(7, 1) == 7
define i32 @past(i32 %x, i1 %safe) {
  %indices = insertelement <1 x i32> poison, i32 900, i32 0
  %index = extractelement <1 x i32> %indices, i32 0
  %wide = insertelement <8 x i32> zeroinitializer, i32 %x, i32 %index
  %a = extractelement <8 x i32> %wide, i32 %index
  %single = insertelement <1 x i32> poison, i32 %a, i32 %index
  %b = extractelement <1 x i32> %single, i32 %index
  %r = select i1 %safe, i32 %x, i32 %b
  ret i32 %r
}
