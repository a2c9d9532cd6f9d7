; keep: musttail | i16 %y
declare i8 @g(i8, i16)
define i8 @f(i8 %x, i16 %y) { %z = musttail call i8 @g(i8 %x, i16 %y)  ret i8 %z }
; after
declare void @g(i16)
define void @f(i16 %y) { musttail call void @g(i16 %y)  ret void }
