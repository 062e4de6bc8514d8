// A public symbol keeps a name that <math.h> defines as both a macro and an enumerator.

func.func @FP_NAN(%x: f32) -> f32 {
  %root = math.sqrt %x : f32
  return %root : f32
}

func.func @main() {
  %nine = arith.constant 9.0 : f32
  %three = call @FP_NAN(%nine) : (f32) -> f32
  vector.print %three : f32
  return
}
