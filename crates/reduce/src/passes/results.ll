; keep: udiv
define void @f(i8 %x, ptr %p) { %y = udiv i8 %x, 3  %z = add i8 %y, 1  store i8 %z, ptr %p  ret void }
; after
define i8 @f(i8 %x) { %y = udiv i8 %x, 3  ret i8 %y }
