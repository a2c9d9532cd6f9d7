; keep: ret i16
@t = constant [2 x { i8, i16 }] [{ i8, i16 } { i8 1, i16 2 }, { i8, i16 } { i8 3, i16 40 }]
define i16 @f() {
  %p = getelementptr i8, ptr getelementptr (i32, ptr @t, i64 1), i64 2
  %x = load i16, ptr %p  %y = add i16 %x, 2  ret i16 %y
}
; after
@t = constant [2 x { i8, i16 }] [{ i8, i16 } { i8 1, i16 2 }, { i8, i16 } { i8 3, i16 40 }]
define i16 @f() { ret i16 42 }
