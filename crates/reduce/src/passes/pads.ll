; keep: [i8 2]
declare void @g()
define void @f() personality ptr @g {
e: invoke void @g() to label %z unwind label %a
a: %p = cleanuppad within none [i8 1]
  invoke void @g() [ "funclet"(token %p) ] to label %y unwind label %b
b: %q = cleanuppad within %p [i8 2]
  unreachable
y: cleanupret from %p unwind to caller
z: ret void
}
; after
declare void @g()
define void @f() personality ptr @g {
e: call void @g()  br label %a
a: invoke void @g() to label %y unwind label %b
b: %q = cleanuppad within none [i8 2]
  unreachable
y: ret void
}
