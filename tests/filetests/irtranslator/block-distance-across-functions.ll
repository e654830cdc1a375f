; error: 2:1: not a number or an address plus an offset
@distance = constant i32 sub (i32 ptrtoint (ptr blockaddress(@f, %end) to i32), i32 ptrtoint (ptr blockaddress(@g, %end) to i32))

define void @f(ptr %to) {
  indirectbr ptr %to, [label %end]
end:
  ret void
}

define void @g(ptr %to) {
  indirectbr ptr %to, [label %end]
end:
  ret void
}
