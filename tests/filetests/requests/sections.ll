; honours: bss-section data-section relro-section rodata-section
; has: .section zeroed,"aw",%nobits
; has: .section changing,"aw",%progbits
; has: .section relocated,"aw",%progbits
; has: .section fixed,"a",%progbits
@zero = global i32 0 #0
@one = global i32 1 #0
@pointer = constant ptr @one #0
@two = constant i32 2 #0
attributes #0 = { "bss-section"="zeroed" "data-section"="changing" "relro-section"="relocated" "rodata-section"="fixed" }
