; keep: udiv
define i8 @f(i8 %x) {
e: %y = add i8 %x, 1  %z = udiv i8 %y, 3  br label %a
a: ret i8 %z
}
; after
define i8 @f(i8 %x) {
e: br label %a
a: %y = add i8 %x, 1  %z = udiv i8 %y, 3  ret i8 %z
}
