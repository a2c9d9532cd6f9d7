; keep: br i1
define void @f(i1 %x) {
e: br label %a
a: br label %b
b: br label %c
c: br i1 %x, label %c, label %a
}
; after
define void @f(i1 %x) {
e: br label %c
c: br i1 %x, label %c, label %c
}
