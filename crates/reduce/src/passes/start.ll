; keep: store i8 7
@g = global { [2 x i8], ptr } zeroinitializer
define void @fill() { store i16 771, ptr @g  store ptr @g, ptr getelementptr (i8, ptr @g, i64 8)  ret void }
define i32 @main() { call void @fill()  store i8 7, ptr @g  ret i32 0 }
; after
@g = global { [2 x i8], ptr } { [2 x i8] c"\03\03", ptr @g }
define i32 @main() { store i8 7, ptr @g  ret i32 0 }
