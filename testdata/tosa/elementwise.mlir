// Elementwise ops at the edges where a plain C expression would differ from the specification.

func.func @rescales() {
  %x = "tosa.const"() {values = dense<[-6, -2, -1, 1, 2, 6, 1000]> : tensor<7xi32>} : () -> tensor<7xi32>
  %half = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<32> : tensor<1xi8>} : () -> tensor<1xi8>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %ten = "tosa.const"() {values = dense<10> : tensor<1xi8>} : () -> tensor<1xi8>

  // A quarter of each, rounded half up, or rounded twice and away from zero.
  %once = tosa.rescale %x, %half, %shift, %none, %ten {scale32 = true, rounding_mode = SINGLE_ROUND,
      per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<7xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<7xi8>
  check.expect_eq_const %once, dense<[9, 10, 10, 10, 11, 12, 127]> : tensor<7xi8>
  %twice = tosa.rescale %x, %half, %shift, %none, %ten {scale32 = true, rounding_mode = DOUBLE_ROUND,
      per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<7xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<7xi8>
  check.expect_eq_const %twice, dense<[8, 9, 10, 11, 11, 12, 127]> : tensor<7xi8>

  // The bytes are 255 and 0, and their zero point is 128. The channels are scaled by 1 and 2.
  %bytes = "tosa.const"() {values = dense<[[-1, 0]]> : tensor<1x2xi8>} : () -> tensor<1x2xi8>
  %scales = "tosa.const"() {values = dense<16384> : tensor<2xi16>} : () -> tensor<2xi16>
  %shifts = "tosa.const"() {values = dense<[14, 13]> : tensor<2xi8>} : () -> tensor<2xi8>
  %middle = "tosa.const"() {values = dense<-128> : tensor<1xi8>} : () -> tensor<1xi8>
  %wide = tosa.rescale %bytes, %scales, %shifts, %middle, %none {scale32 = false, rounding_mode = INEXACT_ROUND,
      per_channel = true, input_unsigned = true, output_unsigned = false}
      : (tensor<1x2xi8>, tensor<2xi16>, tensor<2xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %wide, dense<[[127, -256]]> : tensor<1x2xi32>
  return
}

func.func @integers() {
  %x = "tosa.const"() {values = dense<[-128, -3, 5, 127]> : tensor<4xi8>} : () -> tensor<4xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %one = "tosa.const"() {values = dense<1> : tensor<1xi8>} : () -> tensor<1xi8>

  %negated = tosa.negate %x, %one, %zero : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  check.expect_eq_const %negated, dense<[127, 4, -4, -126]> : tensor<4xi8>
  %halved = tosa.arithmetic_right_shift %x, %one {round = true} : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  check.expect_eq_const %halved, dense<[-64, -1, 3, 64]> : tensor<4xi8>
  %shifted = tosa.logical_right_shift %x, %one : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  check.expect_eq_const %shifted, dense<[64, 126, 2, 63]> : tensor<4xi8>

  %squares = tosa.mul %x, %x, %zero : (tensor<4xi8>, tensor<4xi8>, tensor<1xi8>) -> tensor<4xi32>
  check.expect_eq_const %squares, dense<[16384, 9, 25, 16129]> : tensor<4xi32>
  %rounded = tosa.mul %squares, %squares, %one : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  check.expect_eq_const %rounded, dense<[134217728, 41, 313, 130072321]> : tensor<4xi32>
  return
}

func.func @floats() {
  %x = "tosa.const"() {values = dense<[0x7FC00000, -1.0e9, 2.5, 3.5]> : tensor<4xf32>} : () -> tensor<4xf32>
  %bytes = tosa.cast %x : (tensor<4xf32>) -> tensor<4xi8>
  check.expect_eq_const %bytes, dense<[0, -128, 2, 4]> : tensor<4xi8>

  %clamped = tosa.clamp %x {min_val = 1.0 : f32, max_val = 3.0 : f32, nan_mode = IGNORE}
      : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_eq_const %clamped, dense<[1.0, 1.0, 2.5, 3.0]> : tensor<4xf32>

  %at_nan = tosa.argmax %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<i32>
  check.expect_eq_const %at_nan, dense<0> : tensor<i32>
  %at_number = tosa.argmax %x {axis = 0 : i32, nan_mode = IGNORE} : (tensor<4xf32>) -> tensor<i32>
  check.expect_eq_const %at_number, dense<3> : tensor<i32>
  return
}

func.func @scalars() {
  %x = arith.constant -6 : i32
  %half = arith.constant 1073741824 : i32
  %shift = arith.constant 32 : i8
  %y = tosa.apply_scale %x, %half, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  vector.print %y : i32
  return
}

func.func @main() {
  call @rescales() : () -> ()
  call @integers() : () -> ()
  call @floats() : () -> ()
  call @scalars() : () -> ()
  return
}
