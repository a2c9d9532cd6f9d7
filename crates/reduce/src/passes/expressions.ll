; keep: ptrtoint
@g = global i64 add (i64 ptrtoint (ptr getelementptr (i8, ptr @g, i64 1) to i64), i64 5)
; after
@g = global i64 ptrtoint (ptr @g to i64)
