; keep: switch | fence
define void @f(i8 %x) {
e: switch i8 %x, label %d [ i8 1, label %a  i8 2, label %b ]
a: ret void
b: fence seq_cst  ret void
d: ret void
}
; after
define void @f(i8 %x) {
e: switch i8 %x, label %d [ i8 2, label %b ]
b: fence seq_cst  ret void
d: ret void
}
