; keep: udiv
define i8 @f(i8 %x) { %y = add i8 %x, 1  %z = udiv i8 %y, 3  ret i8 %z }
; after
define i8 @f(i8 %0) { %z = udiv i8 %0, 3  ret i8 %z }
