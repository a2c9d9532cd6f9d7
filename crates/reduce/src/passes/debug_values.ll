; keep: DICompileUnit
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1)
!1 = !DIFile(filename: "main.cpp", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
; after
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
