// A comparison with a NaN stays false under a negation, in a disjunction, and as a loop's condition.
// not on gcc-11: it miscompiles a loop that starts from a constant NaN, in any C program
func.func @compare(%a: f64, %b: f64) attributes {no_inline} {
  %true = arith.constant true
  %0 = arith.cmpf uge, %a, %b : f64
  vector.print %0 : i1
  %1 = arith.cmpf one, %a, %b : f64
  vector.print %1 : i1
  %2 = arith.cmpf olt, %a, %b : f64
  %3 = arith.xori %2, %true : i1
  vector.print %3 : i1
  %4 = arith.cmpf ole, %a, %b : f64
  %5 = arith.cmpf ogt, %a, %b : f64
  %6 = arith.ori %4, %5 : i1
  vector.print %6 : i1
  %7 = scf.while (%x = %a) : (f64) -> f64 {
    vector.print str "tested\n"
    %8 = arith.cmpf olt, %x, %b : f64
    scf.condition(%8) %x : f64
  } do {
  ^next(%x: f64):
    scf.yield %b : f64
  }
  return
}

func.func @main() {
  %nan = arith.constant 0x7FF8000000000000 : f64
  %one = arith.constant 1.0 : f64
  %two = arith.constant 2.0 : f64
  call @compare(%nan, %two) : (f64, f64) -> ()
  call @compare(%one, %two) : (f64, f64) -> ()
  return
}
