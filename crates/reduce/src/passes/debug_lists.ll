; keep: needed
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, enums: !5, retainedTypes: !2)
!1 = !DIFile(filename: "a", directory: "")
!2 = !{!4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIBasicType(name: "needed")
!5 = !{!6}
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e")
; after
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, retainedTypes: !2)
!1 = !DIFile(filename: "a", directory: "")
!2 = !{!4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIBasicType(name: "needed")
