; keep: @a = | @c =
@a = global ptr @b
@b = global ptr @c
@c = global ptr @a
; after
@a = global ptr @c
@c = global ptr @a
