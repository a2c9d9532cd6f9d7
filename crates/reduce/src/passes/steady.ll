; keep: sdiv
@g = global i32 4
define i32 @main() { %a = load i32, ptr @g  %b = mul i32 %a, %a  %c = sdiv i32 %b, %a  ret i32 %c }
; after
define i32 @main() { %c = sdiv i32 16, 4  ret i32 %c }
