// The three batch norms.

func.func @inference() {
  %x = stablehlo.constant dense<[[[2.0, 2.0], [6.0, 9.0]], [[-5.0, -3.0], [7.0, 9.0]]]> : tensor<2x2x2xf32>
  %scale = stablehlo.constant dense<[2.0, -0.5]> : tensor<2xf32>
  %offset = stablehlo.constant dense<[1.0, 10.0]> : tensor<2xf32>
  %mean = stablehlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %variance = stablehlo.constant dense<[3.75, 2.0]> : tensor<2xf32>
  %r = "stablehlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance)
      {epsilon = 0.25 : f32, feature_index = 1 : i64}
      : (tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x2x2xf32>
  check.expect_almost_eq_const %r, dense<
      [[[2.5, 2.5], [7.66667, 6.66667]], [[-4.5, -2.5], [7.33333, 6.66667]]]>
      : tensor<2x2x2xf32>
  return
}

func.func @training_and_its_gradient() {
  %x = stablehlo.constant dense<
      [[[-2.0, -1.0], [8.0, 1.0], [-1.0, 7.0]], [[-2.0, 1.0], [4.0, 3.0], [-4.0, -5.0]]]>
      : tensor<2x3x2xf32>
  %gradient = stablehlo.constant dense<
      [[[7.0, 6.0], [7.0, 3.0], [7.0, -1.0]], [[1.0, 6.0], [-4.0, -1.0], [-4.0, 1.0]]]>
      : tensor<2x3x2xf32>
  %scale = stablehlo.constant dense<[2.0, -0.5]> : tensor<2xf32>
  %offset = stablehlo.constant dense<[1.0, 10.0]> : tensor<2xf32>
  %r, %mean, %variance = "stablehlo.batch_norm_training"(%x, %scale, %offset)
      {epsilon = 0.25 : f32, feature_index = 0 : i64}
      : (tensor<2x3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %r, dense<
      [[[-0.98456, -0.48842], [3.97683, 0.50386], [-0.48842, 3.48069]], [[10.21803, 9.78197], [9.34592, 9.49127],
       [10.50873, 10.65408]]]>
      : tensor<2x3x2xf32>
  check.expect_almost_eq_const %mean, dense<[2.0, -0.5]> : tensor<2xf32>
  check.expect_almost_eq_const %variance, dense<[16.0, 11.58333]> : tensor<2xf32>

  %dx, %dscale, %doffset = "stablehlo.batch_norm_grad"(%x, %scale, %mean, %variance, %gradient)
      {epsilon = 0.25 : f32, feature_index = 0 : i64}
      : (tensor<2x3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x3x2xf32>)
      -> (tensor<2x3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %dx, dense<
      [[[0.40327, 0.07506], [2.08251, -1.07751], [0.5712, -2.05452]], [[-0.15576, -0.91015], [0.51572, 0.08888],
       [0.58942, -0.12812]]]>
      : tensor<2x3x2xf32>
  check.expect_almost_eq_const %dscale, dense<[-8.18629, -1.30815]> : tensor<2xf32>
  check.expect_almost_eq_const %doffset, dense<[29.0, -1.0]> : tensor<2xf32>
  return
}

// In bf16, a sum of threes would stop at 1024.
func.func @narrow_floats_sum_in_f32() {
  %x = stablehlo.constant dense<3.0> : tensor<2048x1xbf16>
  %one = stablehlo.constant dense<1.0> : tensor<1xbf16>
  %r, %mean, %variance = "stablehlo.batch_norm_training"(%x, %one, %one) {epsilon = 1.0 : f32, feature_index = 1 : i64}
      : (tensor<2048x1xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> (tensor<2048x1xbf16>, tensor<1xbf16>, tensor<1xbf16>)
  check.expect_eq_const %mean, dense<3.0> : tensor<1xbf16>
  check.expect_eq_const %r, dense<1.0> : tensor<2048x1xbf16>
  return
}

func.func @main() {
  call @inference() : () -> ()
  call @training_and_its_gradient() : () -> ()
  call @narrow_floats_sum_in_f32() : () -> ()
  vector.print str "passed\n"
  return
}
