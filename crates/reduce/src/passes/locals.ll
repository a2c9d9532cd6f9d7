; keep: store
define void @f() { %a = alloca i64  %p = getelementptr i8, ptr %a, i64 4  store i8 0, ptr %p  ret void }
; after
define void @f() { %a = alloca i64  store i8 0, ptr %a  ret void }
