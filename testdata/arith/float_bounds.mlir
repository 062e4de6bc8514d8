// A maximum or minimum with a constant keeps NaNs, and orders the two zeros.
func.func @bound(%x: f32) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %six = arith.constant 6.0 : f32
  %0 = arith.maximumf %x, %zero : f32
  %1 = arith.maximumf %x, %minus_zero : f32
  %2 = arith.minimumf %x, %zero : f32
  %3 = arith.minimumf %x, %minus_zero : f32
  %4 = arith.minimumf %x, %six : f32
  %all = vector.from_elements %0, %1, %2, %3, %4 : vector<5xf32>
  vector.print %all : vector<5xf32>
  return
}

func.func @main() {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %seven = arith.constant 7.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  call @bound(%zero) : (f32) -> ()
  call @bound(%minus_zero) : (f32) -> ()
  call @bound(%seven) : (f32) -> ()
  call @bound(%nan) : (f32) -> ()
  return
}
