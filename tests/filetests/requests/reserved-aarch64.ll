; targets: aarch64
; honours: reserve-x1 reserve-x2 reserve-x3 reserve-x4 reserve-x5 reserve-x6 reserve-x7 reserve-x9 reserve-x10
; honours: reserve-x11 reserve-x12 reserve-x13 reserve-x14 reserve-x15 reserve-x18 reserve-x20 reserve-x21
; honours: reserve-x22 reserve-x23 reserve-x24 reserve-x25 reserve-x26 reserve-x27 reserve-x28
; lacks: x1,
; lacks: x7,
; lacks: x9,
; lacks: x18,
; lacks: x28,
define void @pressure(ptr %p) "target-features"="+reserve-x1,+reserve-x2,+reserve-x3,+reserve-x4,+reserve-x5,+reserve-x6,+reserve-x7,+reserve-x9,+reserve-x10,+reserve-x11,+reserve-x12,+reserve-x13,+reserve-x14,+reserve-x15,+reserve-x18,+reserve-x20,+reserve-x21,+reserve-x22,+reserve-x23,+reserve-x24,+reserve-x25,+reserve-x26,+reserve-x27,+reserve-x28" {
  %all = load volatile [12 x i64], ptr %p
  store volatile [12 x i64] %all, ptr %p
  ret void
}
