; keep: ctpop
declare i64 @llvm.ctpop.i64(i64)
define i64 @f(i32 %x) { %y = zext i32 %x to i64  %z = call i64 @llvm.ctpop.i64(i64 %y)  ret i64 %z }
; after
define i32 @f(i32 %x) { %z = call i32 @llvm.ctpop.i32(i32 %x)  ret i32 %z }
declare i32 @llvm.ctpop.i32(i32)
