// Convolutions, pools, resizes and transforms.

// Less its zero point, the image is [[1, 2], [3, 4]].
func.func @convolutions() {
  %x = "tosa.const"() {values = dense<[[[[11], [12]], [[13], [14]]]]> : tensor<1x2x2x1xi8>} : () -> tensor<1x2x2x1xi8>
  %ten = "tosa.const"() {values = dense<10> : tensor<1xi8>} : () -> tensor<1xi8>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %bias = "tosa.const"() {values = dense<100> : tensor<1xi32>} : () -> tensor<1xi32>

  %w = "tosa.const"() {values = dense<[[[[11], [12], [13]]]]> : tensor<1x1x3x1xi8>} : () -> tensor<1x1x3x1xi8>
  %plain = tosa.conv2d %x, %w, %bias, %ten, %ten
      {acc_type = i32, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x2x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x1xi32>
  check.expect_eq_const %plain, dense<[[[[108], [105]], [[118], [111]]]]> : tensor<1x2x2x1xi32>

  // The rows are [1, 2, 5, 4, 6] and [3, 6, 13, 8, 12], with the first column cut and one of padding added.
  %spread = tosa.transpose_conv2d %x, %w, %bias, %ten, %ten
      {acc_type = i32, out_pad = array<i64: 0, 0, -1, 1>, stride = array<i64: 1, 2>}
      : (tensor<1x2x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
  check.expect_eq_const %spread, dense<[[[[102], [105], [104], [106], [100]], [[106], [113], [108], [112], [100]]]]>
      : tensor<1x2x5x1xi32>

  %filters = "tosa.const"() {values = dense<[[[[1, 0]]], [[[1, -1]]]]> : tensor<2x1x1x2xi8>} : () -> tensor<2x1x1x2xi8>
  %biases = "tosa.const"() {values = dense<[0, 50]> : tensor<2xi32>} : () -> tensor<2xi32>
  %each = tosa.depthwise_conv2d %x, %filters, %biases, %ten, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x2x2x1xi8>, tensor<2x1x1x2xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x2xi32>
  check.expect_eq_const %each, dense<[[[[4, 47], [6, 46]]]]> : tensor<1x1x2x2xi32>

  // Padding is not counted, and a tie goes away from zero.
  %means = tosa.avg_pool2d %x, %ten, %zero
      {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x1xi8>
  check.expect_eq_const %means, dense<[[[[3], [3]], [[4], [4]]]]> : tensor<1x2x2x1xi8>
  return
}

// With half-pixel centres, the samples beyond an edge are the edge's. Each is left multiplied by 4.
func.func @resize() {
  %x = "tosa.const"() {values = dense<[[[[0], [8]]]]> : tensor<1x1x2x1xi8>} : () -> tensor<1x1x2x1xi8>
  %scale = tosa.const_shape {values = dense<[1, 1, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %x, %scale, %offset, %border {mode = BILINEAR}
      : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>
  check.expect_eq_const %y, dense<[[[[0], [8], [24], [32]]]]> : tensor<1x1x4x1xi32>
  return
}

func.func @transforms() {
  %x = "tosa.const"() {values = dense<[[[1.0, 2.0, 3.0, 4.0]]]> : tensor<1x1x4xf32>} : () -> tensor<1x1x4xf32>
  %half:2 = tosa.rfft2d %x : (tensor<1x1x4xf32>) -> (tensor<1x1x3xf32>, tensor<1x1x3xf32>)
  check.expect_eq_const %half#0, dense<[[[10.0, -2.0, -2.0]]]> : tensor<1x1x3xf32>
  check.expect_eq_const %half#1, dense<[[[0.0, 2.0, 0.0]]]> : tensor<1x1x3xf32>

  %zeros = "tosa.const"() {values = dense<0.0> : tensor<1x1x4xf32>} : () -> tensor<1x1x4xf32>
  %back:2 = tosa.fft2d %x, %zeros {inverse = true}
      : (tensor<1x1x4xf32>, tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>)
  check.expect_eq_const %back#1, dense<[[[0.0, -2.0, 0.0, 2.0]]]> : tensor<1x1x4xf32>
  return
}

// 448 is the greatest f8E4M3FN, so a block that reaches it has a scale of 1, and one of 3s a scale of 1/128.
func.func @blocks() {
  %two = "tosa.const"() {values = dense<[[[448.0], [3.0]]]> : tensor<1x2x1xf32>} : () -> tensor<1x2x1xf32>
  %multiples = tosa.const_shape {values = dense<[1, 1, 32]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %x = tosa.tile %two, %multiples : (tensor<1x2x1xf32>, !tosa.shape<3>) -> tensor<1x2x32xf32>
  %data, %scales = tosa.cast_to_block_scaled %x {block_size = BLOCK_SIZE_32}
      : (tensor<1x2x32xf32>) -> (tensor<1x2x32xf8E4M3FN>, tensor<1x2x1xf8E8M0FNU>)
  %shown = tosa.cast %scales : (tensor<1x2x1xf8E8M0FNU>) -> tensor<1x2x1xf32>
  check.expect_eq_const %shown, dense<[[[1.0], [0.0078125]]]> : tensor<1x2x1xf32>

  %bytes, %byte_scales = tosa.cast_to_block_scaled %x {block_size = BLOCK_SIZE_32}
      : (tensor<1x2x32xf32>) -> (tensor<1x2x32x!tosa.mxint8>, tensor<1x2x1xf8E8M0FNU>)
  %again = tosa.cast_from_block_scaled %bytes, %byte_scales {block_size = BLOCK_SIZE_32}
      : (tensor<1x2x32x!tosa.mxint8>, tensor<1x2x1xf8E8M0FNU>) -> tensor<1x2x32xf32>
  check.expect_eq %again, %x : tensor<1x2x32xf32>

  %products = tosa.matmul_t_block_scaled %data, %scales, %data, %scales {block_size = BLOCK_SIZE_32}
      : (tensor<1x2x32xf8E4M3FN>, tensor<1x2x1xf8E8M0FNU>, tensor<1x2x32xf8E4M3FN>, tensor<1x2x1xf8E8M0FNU>)
      -> tensor<1x2x2xf32>
  check.expect_eq_const %products, dense<[[[6422528.0, 43008.0], [43008.0, 288.0]]]> : tensor<1x2x2xf32>
  return
}

func.func @main() {
  call @convolutions() : () -> ()
  call @resize() : () -> ()
  call @transforms() : () -> ()
  call @blocks() : () -> ()
  vector.print str "passed\n"
  return
}
