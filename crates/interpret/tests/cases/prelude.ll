target datalayout = "e-i64:64-f80:128"
target triple = "x86_64-unknown-linux-gnu"

@word = global i64 0
@decimal = constant [6 x i8] c"%lld\0A\00"
@general = constant [7 x i8] c"%.17g\0A\00"

declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @long(i64 %x) {
  call i32 (ptr, ...) @printf(ptr @decimal, i64 %x)
  ret void
}

define void @byte(i8 %x) {
  %wide = sext i8 %x to i64
  call void @long(i64 %wide)
  ret void
}

define void @bit(i1 %x) {
  %wide = zext i1 %x to i64
  call void @long(i64 %wide)
  ret void
}

define void @double(double %x) {
  call i32 (ptr, ...) @printf(ptr @general, double %x)
  ret void
}
