; keep: @needed
@needed = global i8 0
define i8 @function(i8 %value) { ret i8 %value }
; after
@needed = global i8 0
define i8 @f0(i8 %0) { ret i8 %0 }
