; keep: fence
define i8 @f() {
e: br label %a
a: %x = phi i8 [ 1, %e ]  fence seq_cst  ret i8 %x
}
; after
define i8 @f() {
e: fence seq_cst  ret i8 1
}
