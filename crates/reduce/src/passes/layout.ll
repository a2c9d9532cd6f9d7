; keep: n8:16
target datalayout = "e-m:e-i64:64-n8:16-A5"
; after
target datalayout = "n8:16-A5"
