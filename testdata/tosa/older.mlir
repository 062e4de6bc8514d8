// The spellings from before TOSA 1.0.

!byte = !quant.uniform<u8:f32, 0.5:128>

func.func @layers() {
  // The bytes 130 and 126 are 2 and -2.
  %bytes = "tosa.const"() {value = dense<[[[[130], [126]]]]> : tensor<1x1x2x1xi8>} : () -> tensor<1x1x2x1x!byte>
  %x = "tosa.rescale"(%bytes) {input_zp = 128 : i32, output_zp = 1 : i32, multiplier = [1073741824 : i32],
      shift = [30 : i32], scale32 = true, double_round = true, per_channel = false}
      : (tensor<1x1x2x1x!byte>) -> tensor<1x1x2x1xi8>
  check.expect_eq_const %x, dense<[[[[3], [-1]]]]> : tensor<1x1x2x1xi8>

  %w = "tosa.const"() {value = dense<[[[[1], [10]]]]> : tensor<1x1x2x1xi8>} : () -> tensor<1x1x2x1xi8>
  %bias = "tosa.const"() {value = dense<100> : tensor<1xi32>} : () -> tensor<1xi32>
  %sums = "tosa.conv2d"(%x, %w, %bias) {pad = [0, 0, 1, 0], stride = [1, 1], dilation = [1, 1],
      quantization_info = {input_zp = 1 : i32, weight_zp = 0 : i32}}
      : (tensor<1x1x2x1xi8>, tensor<1x1x2x1xi8>, tensor<1xi32>) -> tensor<1x1x2x1xi32>
  check.expect_eq_const %sums, dense<[[[[120], [82]]]]> : tensor<1x1x2x1xi32>

  %row = tosa.reshape %x {new_shape = array<i64: 1, -1>} : (tensor<1x1x2x1xi8>) -> tensor<1x2xi8>
  %dot = tosa.fully_connected %row, %row, %bias {quantization_info = #tosa.conv_quant<input_zp = 1, weight_zp = 2>}
      : (tensor<1x2xi8>, tensor<1x2xi8>, tensor<1xi32>) -> tensor<1x1xi32>
  check.expect_eq_const %dot, dense<108> : tensor<1x1xi32>

  %padding = "tosa.const"() {value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>} : () -> tensor<2x2xi64>
  %padded = tosa.pad %row, %padding {quantization_info = #tosa.pad_quant<input_zp = 1>}
      : (tensor<1x2xi8>, tensor<2x2xi64>) -> tensor<1x3xi8>
  %perms = "tosa.const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %column = tosa.transpose %padded, %perms : (tensor<1x3xi8>, tensor<2xi32>) -> tensor<3x1xi8>
  %clamped = tosa.clamp %column {min_int = 0 : i64, max_int = 2147483647 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32}
      : (tensor<3x1xi8>) -> tensor<3x1xi8>
  check.expect_eq_const %clamped, dense<[[1], [3], [0]]> : tensor<3x1xi8>
  return
}

func.func @state() {
  tosa.variable @factors = dense<[2, 3]> : tensor<2xi32>
  %x = tosa.variable.read @factors : tensor<2xi32>
  %yes = "tosa.const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %product = tosa.cond_if %yes -> (tensor<1xi32>) {
    %all = "tosa.reduce_prod"(%x) {axis = 0 : i64} : (tensor<2xi32>) -> tensor<1xi32>
    tosa.yield %all : tensor<1xi32>
  } else {
    %greatest = "tosa.reduce_max"(%x) {axis = 0 : i32, nan_mode = "IGNORE"} : (tensor<2xi32>) -> tensor<1xi32>
    tosa.yield %greatest : tensor<1xi32>
  }
  %quotients = tosa.int_div %product, %x : (tensor<1xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %quotients, dense<[3, 2]> : tensor<2xi32>
  return
}

func.func @main() {
  call @layers() : () -> ()
  call @state() : () -> ()
  vector.print str "passed\n"
  return
}
