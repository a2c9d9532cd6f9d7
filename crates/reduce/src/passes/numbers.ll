; keep: urem
define i32 @f(i32 %x) { %y = urem i32 %x, 918273  %z = and i32 %y, 4096  ret i32 %z }
; after
define i32 @f(i32 %x) { %y = urem i32 %x, 3  %z = and i32 %y, 2  ret i32 %z }
