; keep: i8 2 | call void (
declare void @g(i8, ...)
define void @f(ptr %p) { %x = call i8 %p(i8 1, i8 2)  call void (i8, ...) @g(i8 3, i8 4)  ret void }
; after
declare void @g(i8, ...)
define void @f(ptr %p) { call void %p(i8 2)  call void (i8, ...) @g(i8 3)  ret void }
