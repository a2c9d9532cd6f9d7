; keep: fence | call void @b
define void @a() { call void @b()  ret void }
define void @b() { fence seq_cst  ret void }
define void @c() { ret void }
; after
define void @a() { call void @b()  ret void }
define void @b() { fence seq_cst  ret void }
