; keep: @main
@g = global i1 true
define void @cold() { ret void }
define void @unnamed() { ret void }
define i32 @main() {
  a: %c = load i1, ptr @g  br i1 %c, label %b, label %never
  b: br i1 %c, label %c2, label %end
  never: call void @cold()  br label %end
  c2: br label %end
  end: %x = phi i32 [ 1, %b ], [ 2, %never ], [ 3, %c2 ]  ret i32 %x
}
; after
define i32 @main() { a: br label %b  b: br label %c2  c2: br label %end  end: %x = phi i32 [ 3, %c2 ]  ret i32 %x }
