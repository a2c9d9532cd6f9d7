; keep: store
@g = global i8 1
@h = global i8 2
define void @a() { store i8 0, ptr @g  ret void }
define void @b() { call void @a()  ret void }
; after
@g = external global i8
define void @a() { store i8 0, ptr @g  ret void }
