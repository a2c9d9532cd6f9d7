; keep: @g
%T = type { i8 }
$c = comdat any
@g = global i8 0
!0 = !{}
; after
@g = global i8 0
