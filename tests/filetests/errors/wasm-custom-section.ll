; targets: wasm32
; error: 4:6: the custom section `linking` is the compiler's own
!wasm.custom_sections = !{!0}
!0 = !{!"linking", !"text"}
