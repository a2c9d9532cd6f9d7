; keep: icmp
define void @spin() {
  a: br label %b
  b: %i = phi i32 [ 0, %a ], [ %j, %b ]  %j = add i32 %i, 1  %c = icmp ult i32 %j, 200000  br i1 %c, label %b, label %d
  d: ret void
}
define i32 @main() { call void @spin()  ret i32 0 }
; after
define void @spin() {
  a: br label %b
  b: %i = phi i32 [ 0, %a ], [ %j, %b ]  %j = add i32 %i, 1  %c = icmp ult i32 %j, 128  br i1 %c, label %b, label %d
  d: ret void
}
define i32 @main() { call void @spin()  ret i32 0 }

; keep: @main
define void @spin(i32 %n) {
  a: br label %b
  b: %i = phi i32 [ 0, %a ], [ %j, %b ]  %j = add i32 %i, 1  %c = icmp ult i32 %j, %n  br i1 %c, label %b, label %d
  d: ret void
}
define i32 @main() { call void @spin(i32 200000)  call void @spin(i32 2)  ret i32 0 }
; after
define void @spin(i32 %n) {
  a: br label %b
  b: %i = phi i32 [ 0, %a ], [ %j, %b ]  %j = add i32 %i, 1  %c = icmp ult i32 %j, %n  br i1 %c, label %b, label %d
  d: ret void
}
define i32 @main() { call void @spin(i32 2)  ret i32 0 }
