; Dense cases make a table, and near ones a bit test.

define i32 @classify(i32 %code) {
entry:
  switch i32 %code, label %other [
    i32 0, label %add
    i32 1, label %double
    i32 2, label %negate
    i32 3, label %square
    i32 5, label %add
    i32 200, label %double
    i32 204, label %double
    i32 209, label %double
    i32 5000, label %negate
  ]
add:
  %sum = add i32 %code, 7
  ret i32 %sum
double:
  %twice = shl i32 %code, 1
  ret i32 %twice
negate:
  %minus = sub i32 0, %code
  ret i32 %minus
square:
  %product = mul i32 %code, %code
  ret i32 %product
other:
  ret i32 -1
}
