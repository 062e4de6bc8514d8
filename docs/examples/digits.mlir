// Tells a 0, a 1 and a 7 apart, in images of 5 by 3 pixels. Each row of the weights is a picture of its digit.
// digits.c calls it.
func.func @classify(%images: tensor<?x5x3xf32>) -> tensor<?x3xf32> {
  %weights = arith.constant dense<[
    [ 1.0, 1.0,  1.0,   1.0, -1.0,  1.0,   1.0, -1.0,  1.0,   1.0, -1.0,  1.0,   1.0, 1.0,  1.0],
    [-1.0, 1.0, -1.0,   1.0,  1.0, -1.0,  -1.0,  1.0, -1.0,  -1.0,  1.0, -1.0,   1.0, 1.0,  1.0],
    [ 1.0, 1.0,  1.0,  -1.0, -1.0,  1.0,  -1.0,  1.0, -1.0,  -1.0,  1.0, -1.0,  -1.0, 1.0, -1.0]]> : tensor<3x15xf32>
  %bias = arith.constant dense<[-6.0, -4.0, -3.5]> : tensor<3xf32>
  %c0 = arith.constant 0 : index
  %count = tensor.dim %images, %c0 : tensor<?x5x3xf32>
  %pixels = tensor.collapse_shape %images [[0], [1, 2]] : tensor<?x5x3xf32> into tensor<?x15xf32>
  %columns = tensor.empty() : tensor<15x3xf32>
  %transposed = linalg.transpose ins(%weights : tensor<3x15xf32>) outs(%columns : tensor<15x3xf32>) permutation = [1, 0]
  %empty = tensor.empty(%count) : tensor<?x3xf32>
  %start = linalg.broadcast ins(%bias : tensor<3xf32>) outs(%empty : tensor<?x3xf32>) dimensions = [0]
  %scores = linalg.matmul ins(%pixels, %transposed : tensor<?x15xf32>, tensor<15x3xf32>)
                          outs(%start : tensor<?x3xf32>) -> tensor<?x3xf32>
  %chances = linalg.softmax dimension(1) ins(%scores : tensor<?x3xf32>) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
  return %chances : tensor<?x3xf32>
}
