; targets: wasm32
; flags: -filetype=obj
; honours: wasm.custom_sections
; has: manifesthello
!wasm.custom_sections = !{!0}
!0 = !{!"manifest", !"hello"}
