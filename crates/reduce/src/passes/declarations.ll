; keep: personality
declare void @g()
define void @f() personality ptr @g { ret void }
; after
define void @f() personality ptr null { ret void }
