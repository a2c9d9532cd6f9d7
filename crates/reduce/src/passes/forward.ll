; keep: udiv i8 % | ret i8 %z
define i8 @f(i8 %x) { %y = add i8 %x, 1  %z = udiv i8 %y, 3  ret i8 %z }
; after
define i8 @f(i8 %x) { %z = udiv i8 %x, 3  ret i8 %z }

; keep: sdiv i8 % | , % | ret i8 %c
define i8 @f(i8 %x) { %a = udiv i8 7, 3  %b = udiv i8 7, 3  %c = sdiv i8 %a, %b  ret i8 %c }
; after
define i8 @f(i8 %x) { %a = udiv i8 7, 3  %c = sdiv i8 %a, %a  ret i8 %c }
