; keep: store
define void @f(ptr %p) { store i8 0, ptr %p  ret void }
; after
define void @f() { store i8 0, ptr poison  ret void }
