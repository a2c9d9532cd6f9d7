; keep: mul nsw
define i8 @f(i8 %x) { %y = add nsw i8 %x, 1  %z = mul nsw i8 %y, 3  ret i8 %z }
; after
define i8 @f(i8 %x) { %y = add i8 %x, 1  %z = mul nsw i8 %y, 3  ret i8 %z }
