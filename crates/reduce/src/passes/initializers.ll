; keep: i16 77
@t = global [2 x { i8, i16 }] [{ i8, i16 } { i8 1, i16 2 }, { i8, i16 } { i8 3, i16 77 }]
; after
@t = global { i16 } { i16 77 }

; keep: %n
@s = constant [8 x i8] c"say %n!\00"
; after
@s = constant [2 x i8] c"%n"
