// atan2 in f32, where the squares of its operands would overflow, and a power that has no value.
func.func @main() {
  %y = complex.constant [3.0e30 : f32, 1.0e30 : f32] : complex<f32>
  %x = complex.constant [-2.0e30 : f32, 5.0e29 : f32] : complex<f32>
  %angle = complex.atan2 %y, %x : complex<f32>
  %re = complex.re %angle : complex<f32>
  %im = complex.im %angle : complex<f32>
  %hundred = arith.constant 100.0 : f32
  %parts = vector.from_elements %re, %im : vector<2xf32>
  %scale = vector.broadcast %hundred : f32 to vector<2xf32>
  %scaled = arith.mulf %parts, %scale : vector<2xf32>
  %hundredths = math.round %scaled : vector<2xf32>
  vector.print %hundredths : vector<2xf32>

  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %power = complex.pow %zero, %x : complex<f32>
  %is_number = complex.eq %power, %power : complex<f32>
  vector.print %is_number : i1
  return
}
