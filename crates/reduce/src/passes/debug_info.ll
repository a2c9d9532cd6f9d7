; keep: udiv
define void @f() !dbg !2 { %a = udiv i8 1, 2, !dbg !DILocation(scope: !2)  ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !0)
; after
define void @f() { %a = udiv i8 1, 2  ret void }
