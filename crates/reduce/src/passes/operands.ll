; keep: , %y
define i8 @f(i8 %x, i8 %y) { %z = udiv i8 %x, %y  ret i8 %z }
; after
define i8 @f(i8 %y) { %z = udiv i8 0, %y  ret i8 %z }
