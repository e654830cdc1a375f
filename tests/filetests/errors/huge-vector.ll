; error: 3:3: a vector is limited to 524288 bits
define void @f(ptr %p) {
  %a = load <4096 x i4096>, ptr %p
  %b = mul <4096 x i4096> %a, %a
  store <4096 x i4096> %b, ptr %p
  ret void
}
