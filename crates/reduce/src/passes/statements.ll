; keep: fence
declare void @g(i8)
define i8 @f(i8 %x) { %y = add i8 %x, 1  call void @g(i8 %y)  fence seq_cst  ret i8 %x }
; after
define void @f() { fence seq_cst  ret void }
