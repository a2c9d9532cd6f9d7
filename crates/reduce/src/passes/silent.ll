; keep: @main
@g = global i32 1
declare i32 @putchar(i32)
define i32 @main() {
  %p = alloca i32  store i32 65, ptr %p  store i32 2, ptr @g
  %x = load i32, ptr %p  %y = call i32 @putchar(i32 %x)  ret i32 0
}
; after
declare i32 @putchar(i32)
define i32 @main() { %p = alloca i32  store i32 65, ptr %p  %x = load i32, ptr %p  %y = call i32 @putchar(i32 %x)  ret i32 0 }
