; error: 2:1: alignment is limited to 16 MiB
@g = global i8 0, align 4294967296
