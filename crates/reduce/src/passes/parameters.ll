; keep: i16
declare void @g(i8, i16)
define void @f(i8 %x) { call void @g(i8 %x, i16 1)  ret void }
; after
declare void @g(i16)
define void @f() { call void @g(i16 1)  ret void }

; keep: musttail
define void @f(i8 %x) { musttail call void null(i8 %x)  ret void }
; after
define void @f() { musttail call void null()  ret void }
