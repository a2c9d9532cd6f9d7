; keep: fence
@g = global i8 1
define void @a() { call void @b()  ret void }
define void @b() { fence seq_cst  call void @c()  ret void }
define void @c() { store i8 0, ptr @g  ret void }
; after
define void @b() { fence seq_cst  call void @c()  ret void }
declare void @c()
