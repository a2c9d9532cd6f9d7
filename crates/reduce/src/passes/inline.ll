; keep: udiv
define i8 @g(i8 %x) { %y = udiv i8 %x, 3  ret i8 %y }
define i8 @f() { %z = call i8 @g(i8 5)  ret i8 %z }
; after
define i8 @f() { %1 = udiv i8 5, 3  ret i8 %1 }
