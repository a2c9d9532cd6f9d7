; keep: phi
define i8 @f(i8 %0, i8 %a) { br label %2
2: %3 = phi i8 [ %0, %1 ]  ret i8 %3
}
; after
define i8 @f(i8 %b, i8 %a) {
b0: br label %b1
b1: %c = phi i8 [ %b, %b0 ]  ret i8 %c
}
