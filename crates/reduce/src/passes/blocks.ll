; keep: fence
define void @f(i1 %c) {
e: br i1 %c, label %a, label %b
a: fence seq_cst  br label %b
b: ret void
}
; after
define void @f() {
e: br label %a
a: fence seq_cst  ret void
}
