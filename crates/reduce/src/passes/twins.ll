; keep: signext
declare void @g(i8 zeroext, i8 signext)
define void @f() { call void @g(i8 zeroext 1, i8 signext 2)  ret void }
; after
declare void @g(i8, i8 signext)
define void @f() { call void @g(i8 1, i8 signext 2)  ret void }
