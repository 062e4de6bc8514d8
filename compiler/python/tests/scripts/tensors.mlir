#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @layer(%arg0: tensor<?x3xf32>) -> tensor<?x2xf32> {
    %c0 = arith.constant 0 : index
    %generated = tensor.generate  {
    ^bb0(%arg1: index, %arg2: index):
      %extracted = tensor.extract %arg0[%arg1, %arg2] : tensor<?x3xf32>
      tensor.yield %extracted : f32
    } : tensor<2x3xf32>
    %0 = tensor.empty() : tensor<3x2xf32>
    %transposed = linalg.transpose ins(%generated : tensor<2x3xf32>) outs(%0 : tensor<3x2xf32>) permutation = [1, 0] 
    %cst = arith.constant 0.000000e+00 : f32
    %dim = tensor.dim %arg0, %c0 : tensor<?x3xf32>
    %1 = tensor.empty(%dim) : tensor<?x2xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<?x2xf32>) -> tensor<?x2xf32>
    %3 = linalg.matmul {cast = #linalg.type_fn<cast_signed>} ins(%arg0, %transposed : tensor<?x3xf32>, tensor<3x2xf32>) outs(%2 : tensor<?x2xf32>) -> tensor<?x2xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%3 : tensor<?x2xf32>) outs(%1 : tensor<?x2xf32>) {
    ^bb0(%in: f32, %out: f32):
      %5 = arith.maximumf %in, %cst : f32
      linalg.yield %5 : f32
    } -> tensor<?x2xf32>
    %inserted = tensor.insert %cst into %4[%c0, %c0] : tensor<?x2xf32>
    return %inserted : tensor<?x2xf32>
  }
}
