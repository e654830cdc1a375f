; targets: aarch64
; honours: lse2 v8.4a
; lacks: ldaxp
define i128 @by_feature(ptr %p) "target-features"="+lse2" {
  %value = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %value
}

define i128 @by_architecture(ptr %p) "target-features"="+v8.4a" {
  %value = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %value
}
