// convolution and dynamic_conv. An scf.execute_region keeps a shape from being refined.

func.func @strided_dilated_and_cut() {
  %x = stablehlo.constant dense<[[[9, -3, 0, 1, 8, -2, 2, -2, -5], [6, -5, -1, 2, 2, -4, 9, 6, 9]]]> : tensor<1x2x9xi32>
  %k = stablehlo.constant dense<[[[-4, 5], [-1, 3]], [[8, -1], [5, -3]]]> : tensor<2x2x2xi32>
  %r = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[0, b, f],
      window = {stride = [2], pad = [[-1, 2]], rhs_dilate = [3], reverse = [true]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x2x9xi32>, tensor<2x2x2xi32>) -> tensor<4x1x2xi32>
  check.expect_eq_const %r, dense<[[[-64, 92]], [[-6, 54]], [[-11, 19]], [[8, -16]]]> : tensor<4x1x2xi32>
  return
}

func.func @depthwise() {
  %x = stablehlo.constant dense<[[[-1, 9, 1], [2, -1, -4], [1, 4, 1], [6, 0, 4]]]> : tensor<1x4x3xi32>
  %k = stablehlo.constant dense<[[[6, 8, 1]], [[-5, 5, 2]], [[8, 1, 0]]]> : tensor<3x1x3xi32>
  %r = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]}
      {batch_group_count = 1 : i64, feature_group_count = 3 : i64}
      : (tensor<1x4x3xi32>, tensor<3x1x3xi32>) -> tensor<1x4x3xi32>
  check.expect_eq_const %r, dense<[[[21, 44, 2], [-8, 71, -7], [55, 12, -2], [-24, 32, 9]]]> : tensor<1x4x3xi32>
  return
}

func.func @groups() {
  %x = stablehlo.constant dense<
      [[[-5, 1, 4, 6], [7, -2, 3, 7], [-2, 0, 7, 3]], [[2, 5, 2, 9], [6, -5, -3, 3], [7, -4, 5, 6]]]>
      : tensor<2x3x4xi32>
  %k = stablehlo.constant dense<[[[6, 8, -3, 3], [7, 0, -3, 2]], [[-4, -2, 7, 5], [7, 7, 8, -1]]]> : tensor<2x2x4xi32>
  %of_features = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
      : (tensor<2x3x4xi32>, tensor<2x2x4xi32>) -> tensor<2x2x4xi32>
  check.expect_eq_const %of_features, dense<
      [[[-65, -68, 47, 32], [36, 60, 43, 55]], [[-12, -31, -30, 6], [-55, 6, 83, 16]]]>
      : tensor<2x2x4xi32>
  %of_the_batch = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, o, i]->[b, 0, f], window = {}
      {batch_group_count = 2 : i64, feature_group_count = 1 : i64}
      : (tensor<2x3x4xi32>, tensor<2x2x4xi32>) -> tensor<1x2x2xi32>
  check.expect_eq_const %of_the_batch, dense<[[[16, 6], [110, 112]]]> : tensor<1x2x2xi32>
  return
}

// Along the second dimension, one phase meets no element of the kernel.
func.func @transposed() {
  %x = stablehlo.constant dense<[[[[2, 4, -1], [8, -5, 7]]]]> : tensor<1x1x2x3xi32>
  %k = stablehlo.constant dense<[[[[4, -2], [5, 1], [7, 9]]]]> : tensor<1x1x3x2xi32>
  %r = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
      window = {pad = [[2, 1], [-1, 2]], lhs_dilate = [2, 3]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x1x2x3xi32>, tensor<1x1x3x2xi32>) -> tensor<1x1x4x7xi32>
  check.expect_eq_const %r, dense<
      [[[[0, 36, 28, 0, -9, -7, 0], [0, 4, 20, 0, -1, -5, 0], [0, -53, -19, 0, 65, 45, 0], [0, -5, -25, 0, 7, 35,
       0]]]]>
      : tensor<1x1x4x7xi32>
  return
}

func.func @any_size(%x: tensor<?x?x?xi32>, %k: tensor<?x?x?xi32>, %padding: tensor<1x2xi64>) -> tensor<?x?x?xi32> {
  %r = "stablehlo.dynamic_conv"(%x, %k, %padding) {
    window_strides = array<i64: 3>, lhs_dilation = array<i64: 2>,
    dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
    batch_group_count = 1 : i64, feature_group_count = 2 : i64
  } : (tensor<?x?x?xi32>, tensor<?x?x?xi32>, tensor<1x2xi64>) -> tensor<?x?x?xi32>
  return %r : tensor<?x?x?xi32>
}

// The first group sees 2 0 3 0 4 0 0, and the second ten times that.
func.func @dynamic() {
  %x = stablehlo.constant dense<[[[1, 10], [2, 20], [3, 30], [4, 40]]]> : tensor<1x4x2xi32>
  %k = stablehlo.constant dense<[[[1, 2]], [[5, 7]]]> : tensor<2x1x2xi32>
  %padding = stablehlo.constant dense<[[-2, 2]]> : tensor<1x2xi64>
  %any_x = scf.execute_region -> tensor<?x?x?xi32> {
    %cast = tensor.cast %x : tensor<1x4x2xi32> to tensor<?x?x?xi32>
    scf.yield %cast : tensor<?x?x?xi32>
  }
  %any_k = scf.execute_region -> tensor<?x?x?xi32> {
    %cast = tensor.cast %k : tensor<2x1x2xi32> to tensor<?x?x?xi32>
    scf.yield %cast : tensor<?x?x?xi32>
  }
  %any_r = call @any_size(%any_x, %any_k, %padding)
      : (tensor<?x?x?xi32>, tensor<?x?x?xi32>, tensor<1x2xi64>) -> tensor<?x?x?xi32>
  %r = stablehlo.convert %any_r : (tensor<?x?x?xi32>) -> tensor<1x2x2xi32>
  check.expect_eq_const %r, dense<[[[2, 40], [20, 280]]]> : tensor<1x2x2xi32>
  return
}

func.func @main() {
  call @strided_dilated_and_cut() : () -> ()
  call @depthwise() : () -> ()
  call @groups() : () -> ()
  call @transposed() : () -> ()
  call @dynamic() : () -> ()
  vector.print str "passed\n"
  return
}
