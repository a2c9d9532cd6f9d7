; keep: extractvalue
%S = type { [40 x i64], ptr, double }
@g = global %S { [40 x i64] zeroinitializer, ptr null, double 2.0 }
define double @f(%S %s) { %d = extractvalue %S %s, 2  ret double %d }
; after
@g = global { double } { double 2.0 }
define double @f({ double } %s) { %d = extractvalue { double } %s, 0  ret double %d }
