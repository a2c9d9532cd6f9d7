; keep: nuw
define internal i8 @f(i8 noundef %x) nounwind { %y = add nuw nsw i8 %x, 1  ret i8 %y }
; after
define i8 @f(i8 %x) { %y = add nuw i8 %x, 1  ret i8 %y }
