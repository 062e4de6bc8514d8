func.func private @scale(f32) -> f32

func.func @main() {
  %one = arith.constant 1.0 : f32
  %scaled = func.call @scale(%one) : (f32) -> f32
  %grows = arith.cmpf ogt, %scaled, %one : f32
  cf.assert %grows, "the gain is too low"
  return
}
