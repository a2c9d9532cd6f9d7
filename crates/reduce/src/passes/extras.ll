; keep: nuw
define internal i8 @f(i8 noundef %x) nounwind { %y = add nuw nsw i8 %x, 1  ret i8 %y }
; after
define i8 @f(i8 %x) { %y = add nuw i8 %x, 1  ret i8 %y }

; keep: DISubprogram
!mine = !{!2}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3, !4}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "cc")
!1 = !DIFile(filename: "a", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 3, spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 7, !"PIC Level", i32 2}
; after
!mine = !{!2}
!llvm.module.flags = !{!3}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a", directory: "")
!2 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
