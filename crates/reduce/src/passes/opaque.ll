; keep: sdiv i32 %
define i32 @main() { %a = add i32 2, 2  %b = mul i32 %a, %a  %c = sdiv i32 %b, 3  ret i32 %c }
; after
@g1 = global i32 16
define i32 @main() { %b = load volatile i32, ptr @g1  %c = sdiv i32 %b, 3  ret i32 %c }
