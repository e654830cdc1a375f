; passes: verify
; run: @next(41) == 42
define i32 @next(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  %r = add nsw i32 %x, 1, !dbg !6
  ret i32 %r, !dbg !6
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "next.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "next", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3)
!6 = !DILocation(line: 2, column: 3, scope: !3)
; expect: target triple = "x86_64-linux-gnu"
; expect: define i32 @next(i32 %x) !dbg !3 {
; expect:     #dbg_value(i32 %x, !5, !DIExpression(), !6)
; expect:   %r = add nsw i32 %x, 1, !dbg !6
; expect:   ret i32 %r, !dbg !6
; expect: }
; expect: !llvm.dbg.cu = !{!0}
; expect: !llvm.module.flags = !{!2}
; expect: !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
; expect: !1 = !DIFile(filename: "next.c", directory: ".")
; expect: !2 = !{i32 2, !"Debug Info Version", i32 3}
; expect: !3 = distinct !DISubprogram(name: "next", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
; expect: !4 = !DISubroutineType(types: !{})
; expect: !5 = !DILocalVariable(name: "x", arg: 1, scope: !3)
; expect: !6 = !DILocation(line: 2, column: 3, scope: !3)
