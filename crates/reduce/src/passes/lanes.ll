; keep: shufflevector
define <4 x i8> @f(<4 x i8> %a) {
  %b = shufflevector <4 x i8> %a, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i32> <i32 3, i32 4, i32 1, i32 0>
  ret <4 x i8> %b
}
; after
define <2 x i8> @f(<2 x i8> %a) {
  %b = shufflevector <2 x i8> %a, <2 x i8> <i8 1, i8 2>, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %b
}

; keep: udiv
define i8 @f(<8 x i8> %a) { %b = udiv <8 x i8> %a, splat (i8 3)  %c = extractelement <8 x i8> %b, i32 5  ret i8 %c }
; after
define i8 @f(i8 %a) { %b = udiv i8 %a, 3  ret i8 %b }
