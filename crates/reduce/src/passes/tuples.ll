; keep: needle
!mine = !{!0}
!0 = !{!"hay", !1, !2}
!1 = !{i8 1, !"needle"}
!2 = !{!"hay"}
; after
!mine = !{!0}
!0 = !{!1}
!1 = !{!"needle"}
