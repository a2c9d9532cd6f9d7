; keep: udiv i8 %x
define i8 @f(i8 %x, i8 %y) { %z = udiv i8 %x, %y  ret i8 %z }
; after
define i8 @f(i8 %x) { %z = udiv i8 %x, 1  ret i8 %z }
