; keep: sdiv
@g = global i8 1
define i32 @main() { %x = sdiv i8 9, 2  store i8 %x, ptr @g  store i8 %x, ptr @g  ret i32 0 }
; after
define i32 @main() { %x = sdiv i8 9, 2  %1 = zext i8 %x to i32  ret i32 %1 }

; keep: fdiv
@g = global double 1.0
define void @f() {
  %x = fdiv double 9.0, 2.0
  store double %x, ptr @g  store double %x, ptr @g  store double %x, ptr @g  store double %x, ptr @g  ret void
}
define i32 @main() { call void @f()  ret i32 0 }
; after
define void @f() {
  %x = fdiv double 9.0, 2.0  %1 = bitcast double %x to i64  %2 = urem i64 %1, 251  %3 = trunc i64 %2 to i32
  call void @exit(i32 %3)  unreachable
}
define i32 @main() { call void @f()  ret i32 0 }
declare void @exit(i32)
