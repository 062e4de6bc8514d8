// irc: --passes=fuse-elementwise,canonicalize,fuse-elementwise,dce

// The bias and the activation take the shape of the product, so that they can finish it.
!T = tensor<8x8xf32>
!Heads = tensor<8x2x4xf32>
func.func @after_a_reshape(%a: !T, %b: !T, %bias: tensor<2x4xf32>) -> !Heads {
  %zeros = arith.constant dense<0.0> : !T
  %sums = linalg.matmul ins(%a, %b : !T, !T) outs(%zeros : !T) -> !T
  %heads = tensor.expand_shape %sums [[0], [1, 2]] output_shape [8, 2, 4] : !T into !Heads
  %empty = tensor.empty() : !Heads
  %biases = linalg.broadcast ins(%bias : tensor<2x4xf32>) outs(%empty : !Heads) dimensions = [0]
  %shifted = arith.addf %heads, %biases : !Heads
  %y = math.tanh %shifted : !Heads
  return %y : !Heads
}

// Weights with a scale for each group of two: the product's reduction is split to match, and reads the bytes.
!Groups = tensor<2x2x2xf32>
func.func @scaled_in_groups(%x: tensor<4xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %bytes = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi8>
  %scales = arith.constant dense<[[0.5, 0.25], [2.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : !Groups
  %wide = arith.sitofp %bytes : tensor<2x2x2xi8> to !Groups
  %each = linalg.broadcast ins(%scales : tensor<2x2xf32>) outs(%empty : !Groups) dimensions = [2]
  %scaled = arith.mulf %wide, %each : !Groups
  %weights = tensor.collapse_shape %scaled [[0], [1, 2]] : !Groups into tensor<2x4xf32>
  %sums = linalg.matvec ins(%weights, %x : tensor<2x4xf32>, tensor<4xf32>) outs(%y : tensor<2xf32>) -> tensor<2xf32>
  return %sums : tensor<2xf32>
}
