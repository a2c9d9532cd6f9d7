; keep: bogus $0
define void @f(i8 %x, i8 %y) {
  call void asm sideeffect "nop\0Abogus $0\0Ainc $1", "r,r,~{memory}"(i8 %x, i8 %y)
  ret void
}
; after
define void @f(i8 %x) { call void asm "bogus $0", "r"(i8 %x)  ret void }
