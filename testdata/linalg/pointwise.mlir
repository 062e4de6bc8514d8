// Ops that work element by element, or move elements, at any rank.
func.func private @printMemrefF32(tensor<*xf32>)

func.func @show(%t: tensor<?x?xf32>) {
  %unranked = tensor.cast %t : tensor<?x?xf32> to tensor<*xf32>
  call @printMemrefF32(%unranked) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  %fixed = arith.constant dense<[[1.0, -2.5, 4.0], [0.5, 8.0, -0.25]]> : tensor<2x3xf32>
  %a = tensor.cast %fixed : tensor<2x3xf32> to tensor<?x?xf32>
  %row = arith.constant dense<[10.0, 20.0, 30.0]> : tensor<3xf32>

  %inverse = linalg.reciprocal ins(%a : tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  %shifted = linalg.elementwise kind = #linalg.elementwise_kind<sub>
      indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]
      ins(%row, %inverse : tensor<3xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  call @show(%shifted) : (tensor<?x?xf32>) -> ()

  %less = arith.cmpf olt, %a, %inverse : tensor<?x?xf32>
  %magnitude = math.absf %a : tensor<?x?xf32>
  %picked = arith.select %less, %magnitude, %shifted : tensor<?x?xi1>, tensor<?x?xf32>
  %quotient = linalg.map { arith.divf } ins(%picked, %a : tensor<?x?xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>)
  call @show(%quotient) : (tensor<?x?xf32>) -> ()

  %cube = tensor.empty() : tensor<2x4x3xf32>
  %turned_cube = tensor.empty() : tensor<4x3x2xf32>
  %start = arith.constant dense<100.0> : tensor<3x2xf32>
  %repeated = linalg.broadcast ins(%fixed : tensor<2x3xf32>) outs(%cube : tensor<2x4x3xf32>) dimensions = [1]
  %turned = linalg.transpose ins(%repeated : tensor<2x4x3xf32>) outs(%turned_cube : tensor<4x3x2xf32>)
      permutation = [1, 2, 0]
  %rest = linalg.reduce { arith.subf } ins(%turned : tensor<4x3x2xf32>) outs(%start : tensor<3x2xf32>) dimensions = [0]
  %any_rest = tensor.cast %rest : tensor<3x2xf32> to tensor<?x?xf32>
  call @show(%any_rest) : (tensor<?x?xf32>) -> ()

  %columns = linalg.softmax dimension(0) ins(%a : tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  call @show(%columns) : (tensor<?x?xf32>) -> ()

  %low = arith.constant -1.0 : f64
  %high = arith.constant 3.0 : f64
  %seed = arith.constant 7 : i32
  %random = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  call @show(%random) : (tensor<?x?xf32>) -> ()
  return
}
