; keep: udiv
declare i8 @llvm.smax.i8(i8, i8)
define i8 @f(i8 %x) { %y = mul i8 %x, 3  %z = call i8 @llvm.smax.i8(i8 %y, i8 %x)  %w = udiv i8 %z, 3  ret i8 %w }
; after
define i8 @f(i8 %x) { %y = add i8 %x, 3  %z = add i8 %y, %x  %w = udiv i8 %z, 3  ret i8 %w }
