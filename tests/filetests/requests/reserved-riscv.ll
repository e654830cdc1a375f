; targets: riscv64
; honours: reserve-x9 reserve-x18 reserve-x19 reserve-x20 reserve-x21 reserve-x22
; honours: reserve-x23 reserve-x24 reserve-x25 reserve-x26 reserve-x27
; lacks: s1,
; lacks: s2,
; lacks: s11,
define void @pressure(ptr %p) "target-features"="+reserve-x9,+reserve-x18,+reserve-x19,+reserve-x20,+reserve-x21,+reserve-x22,+reserve-x23,+reserve-x24,+reserve-x25,+reserve-x26,+reserve-x27" {
  %all = load volatile [20 x i64], ptr %p
  store volatile [20 x i64] %all, ptr %p
  ret void
}
