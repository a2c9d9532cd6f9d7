; keep: noalias
define i32 @f(ptr noalias noundef readonly %p) { %x = load i32, ptr %p, !invariant.load !{}  ret i32 %x }
@g = global i32 1
define i32 @main() { %x = call i32 @f(ptr @g)  ret i32 %x }
; after
@g = global i32 1
define i32 @f(ptr noalias noundef %p) { %x = load i32, ptr %p  ret i32 %x }
define i32 @main() { %x = call i32 @f(ptr @g)  ret i32 %x }
