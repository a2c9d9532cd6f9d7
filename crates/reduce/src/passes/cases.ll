; keep: switch
define void @f(i32 %x) {
e: switch i32 %x, label %a [ i32 700, label %a  i32 -90, label %a ]
a: ret void
}
; after
define void @f(i32 %x) {
e: switch i32 %x, label %a [ i32 0, label %a  i32 1, label %a ]
a: ret void
}
