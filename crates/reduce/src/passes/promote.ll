; keep: @main
@sum = global i32 5
define i32 @main() {
  a: %p = alloca i32  store i32 0, ptr %p  br label %loop
  loop: %i = load i32, ptr %p  %s = load i32, ptr @sum  %t = add i32 %s, %i  store i32 %t, ptr @sum  br label %next
  next: %k = load i32, ptr %p  %j = add i32 %k, 1  store i32 %j, ptr %p  %c = icmp ult i32 %j, 3  br i1 %c, label %loop, label %end
  end: %r = load i32, ptr @sum  ret i32 %r
}
; after
define i32 @main() {
  a: br label %loop
  loop: %0 = phi i32 [ 5, %a ], [ %t, %next ]  %1 = phi i32 [ 0, %a ], [ %j, %next ]  %t = add i32 %0, %1  br label %next
  next: %j = add i32 %1, 1  %c = icmp ult i32 %j, 3  br i1 %c, label %loop, label %end
  end: ret i32 %t
}
