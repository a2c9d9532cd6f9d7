; keep: line: 7
define void @f() !dbg !2 { ret void, !dbg !4 }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, scope: !5)
!5 = distinct !DILexicalBlock(scope: !6)
!6 = distinct !DILexicalBlock(scope: !2)
; after
define void @f() !dbg !2 { ret void, !dbg !4 }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, scope: !2)
