; keep: +avx
define void @f() "target-features"="+sse,+avx,-mmx" { ret void }
; after
define void @f() "target-features"="+avx" { ret void }
