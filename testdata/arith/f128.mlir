// 1 + 2^-100 keeps its last digit in an f128.
// not on tcc pcc arm macos msp430: they have no such type
func.func @main() {
  %one = arith.constant 1.0 : f128
  %small = arith.constant 0x39B0000000000000 : f64
  %wide = arith.extf %small : f64 to f128
  %sum = arith.addf %one, %wide : f128
  %rest = arith.subf %one, %sum : f128
  %size = math.absf %rest : f128
  %narrow = arith.truncf %size : f128 to f64
  %is_same = arith.cmpf oeq, %narrow, %small : f64
  vector.print %is_same : i1

  %bits = arith.bitcast %sum : f128 to i128
  %low = arith.trunci %bits : i128 to i64
  vector.print %low : i64
  return
}
