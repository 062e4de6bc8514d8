// A convolution, a ReLU, a pooling and a dense layer, with random weights.
// irc: --arena
#each = affine_map<(n, y, x, c) -> (n, y, x, c)>

func.func @classify(%image: tensor<1x14x14x1xf32>) -> tensor<1x4xf32> {
  %zero = arith.constant 0.0 : f32
  %filters = arith.constant dense<
    [[[[0.25, -0.5, 0.5, -0.875, -0.75, -0.625, 0.375, -0.875]], [[1.0, -0.25, -0.875, -0.75, 0.625, 0.625, -0.75,
    -0.125]], [[-0.75, 0.625, -0.875, -0.625, -0.125, -0.875, 0.5, -0.875]]], [[[-0.125, -0.875, -0.5, 0.125,
    0.625, -0.5, -0.625, 0.125]], [[-0.375, -0.625, -0.25, 0.375, -0.625, -0.75, -0.875, -0.25]], [[0.875, 0.625,
    0.25, 0.75, 0.75, 0.375, 0.125, -0.125]]], [[[-0.375, -0.125, -0.75, 0.125, 1.0, 0.875, 0.25, 0.75]], [[0.125,
    -0.75, -0.625, 1.0, 0.625, -0.375, 0.25, -0.5]], [[0.875, 0.625, -0.875, -0.75, 0.25, 0.25, 0.375, 0.875]]]]> : tensor<3x3x1x8xf32>
  %weights = arith.constant dense<
    [[0.75, -0.75, -0.75, 0.0], [0.875, -0.75, -0.875, 0.125], [0.75, 0.125, 0.5, 0.375], [-1.0, 0.75, 0.375, -0.375],
    [-0.625, 0.875, -0.875, -0.25], [0.125, -0.5, -0.125, 0.5], [0.5, 0.875, -0.75, -0.375], [0.75, 0.5, 0.0, -0.5],
    [0.625, 0.0, 0.625, 0.375], [0.5, -0.125, -0.5, -0.75], [-0.375, -0.5, -0.125, -0.125], [-1.0, 0.875, -0.375, 0.0],
    [0.125, -1.0, -0.5, 0.625], [0.375, 0.25, -0.5, 1.0], [-0.875, 0.75, 0.5, 0.5], [0.5, 0.5, -0.625, 0.875], [0.5,
    -0.875, -0.25, -0.75], [-0.25, 0.75, -0.375, -0.625], [0.25, -0.875, -0.625, -1.0], [-0.5, -0.625, 0.375, -1.0],
    [-0.75, -0.25, 0.5, -0.5], [0.0, 0.375, 0.375, 0.875], [-0.625, -0.625, 0.875, 0.75], [0.875, 0.875, 0.125,
    -0.75], [-0.5, -0.625, 0.25, 0.0], [0.875, -0.375, 1.0, -1.0], [-0.25, 1.0, 0.375, -0.5], [-1.0, 1.0, 0.125, -0.75], [0.0,
    1.0, 0.375, -0.375], [0.375, -0.125, 1.0, 0.25], [-0.125, -0.25, -0.125, 0.5], [-0.125, -0.25, 1.0, 0.875]]> : tensor<32x4xf32>

  %0 = tensor.empty() : tensor<1x12x12x8xf32>
  %1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<1x12x12x8xf32>) -> tensor<1x12x12x8xf32>
  %features = linalg.conv_2d_nhwc_hwcf ins(%image, %filters : tensor<1x14x14x1xf32>, tensor<3x3x1x8xf32>)
    outs(%1 : tensor<1x12x12x8xf32>) -> tensor<1x12x12x8xf32>
  %active = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
    ins(%features : tensor<1x12x12x8xf32>) outs(%0 : tensor<1x12x12x8xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  } -> tensor<1x12x12x8xf32>

  %window = tensor.empty() : tensor<6x6xf32>
  %2 = tensor.empty() : tensor<1x2x2x8xf32>
  %3 = linalg.fill ins(%zero : f32) outs(%2 : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>
  %pooled = linalg.pooling_nhwc_max {strides = dense<6> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
    ins(%active, %window : tensor<1x12x12x8xf32>, tensor<6x6xf32>) outs(%3 : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>

  %flat = tensor.collapse_shape %pooled [[0], [1, 2, 3]] : tensor<1x2x2x8xf32> into tensor<1x32xf32>
  %4 = tensor.empty() : tensor<1x4xf32>
  %5 = linalg.fill ins(%zero : f32) outs(%4 : tensor<1x4xf32>) -> tensor<1x4xf32>
  %scores = linalg.matmul ins(%flat, %weights : tensor<1x32xf32>, tensor<32x4xf32>)
    outs(%5 : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %scores : tensor<1x4xf32>
}
