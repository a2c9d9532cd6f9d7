; keep: fence
define void @f(i1 %c) {
e: br i1 %c, label %a, label %b
a: fence seq_cst  br label %b
b: ret void
}
; after
define void @f() {
e: br label %a
a: fence seq_cst  ret void
}

; keep: fence | label %a, label %b | uselistorder
define void @f(i1 %c) {
e: br i1 %c, label %a, label %b
a: br label %j
b: br i1 %c, label %j, label %z
z: br label %j
j: fence seq_cst  ret void
  uselistorder label %j, { 2, 1, 0 }
}
; after
define void @f(i1 %c) {
e: br i1 %c, label %a, label %b
a: br label %j
b: br label %j
j: fence seq_cst  ret void
  uselistorder label %j, { 1, 0 }
}
