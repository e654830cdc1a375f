; honours: dbg llvm.dbg.cu
; has: .debug_line
define void @f() !dbg !2 {
  ret void, !dbg !3
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocation(line: 2, column: 3, scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
