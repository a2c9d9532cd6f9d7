; keep: udiv
define void @f(i8 %x, ptr %p) { %y = udiv i8 %x, 3  store i8 %y, ptr %p  ret void }
; after
define void @f(i8 %x, ptr %p) { %y = udiv i8 %x, 3  ret void }
