; keep: getelementptr [
define ptr @f(ptr %p, i32 %i) { %q = getelementptr [9 x { i8 }], ptr %p, i32 0, i32 %i, i32 0  ret ptr %q }
; after
define ptr @f(ptr %p, i32 %i) { %q = getelementptr [2 x i8], ptr %p, i32 0, i32 %i  ret ptr %q }
