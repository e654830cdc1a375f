; With a constant mask, pshufb is a plain shuffle.
; With any other it must stay: ask "Why not?".

define <16 x i8> @swap(<16 x i8> %x, <16 x i8> %mask) {
  %known = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(
    <16 x i8> %x,
    <16 x i8> <i8 3, i8 2, i8 1, i8 0,
               i8 7, i8 6, i8 5, i8 4,
               i8 -128, i8 -128, i8 9, i8 8,
               i8 15, i8 15, i8 15, i8 15>)
  %any = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(
    <16 x i8> %known, <16 x i8> %mask)
  ret <16 x i8> %any
}
