// Ops whose attributes VHLO spells in its own way, or has in two versions.
func.func private @square(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

func.func @main() -> (tensor<2x2xf32>, tensor<1x3x1xi32>, tensor<2xui8>, tensor<4xui8>, tensor<9xi1>, tensor<f32>) {
  %matrix = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %squared = func.call @square(%matrix) : (tensor<2x2xf32>) -> tensor<2x2xf32>

  %signal = stablehlo.constant dense<[[[1], [2], [3], [4]]]> : tensor<1x4x1xi32>
  %taps = stablehlo.constant dense<[[[1, 10]]]> : tensor<1x1x2xi32>
  %filtered = stablehlo.convolution(%signal, %taps) dim_numbers = [b, 0, f]x[o, i, 0]->[b, 0, f],
      window = {stride = [2], pad = [[1, 1]], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x4x1xi32>, tensor<1x1x2xi32>) -> tensor<1x3x1xi32>

  %bytes = stablehlo.constant dense<[200, 7, 9, 255]> : tensor<4xui8>
  %places = stablehlo.constant dense<[[3], [0]]> : tensor<2x1xi32>
  %picked = "stablehlo.gather"(%bytes, %places) {slice_sizes = array<i64: 1>, dimension_numbers =
      #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<4xui8>, tensor<2x1xi32>) -> tensor<2xui8>
  %doubled = "stablehlo.scatter"(%bytes, %places, %picked) ({
  ^bb0(%old: tensor<ui8>, %new: tensor<ui8>):
    %sum = stablehlo.add %old, %new : tensor<ui8>
    stablehlo.return %sum : tensor<ui8>
  }) {scatter_dimension_numbers =
      #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<4xui8>, tensor<2x1xi32>, tensor<2xui8>) -> tensor<4xui8>

  %bits = stablehlo.constant dense<[true, false, false, true, true, false, true, false, true]> : tensor<9xi1>
  %ones = stablehlo.constant dense<true> : tensor<9xi1>
  %clear = stablehlo.compare LT, %bits, %ones : (tensor<9xi1>, tensor<9xi1>) -> tensor<9xi1>

  %nine = stablehlo.constant dense<9.0> : tensor<f32>
  %root = stablehlo.sqrt %nine : tensor<f32>
  return %squared, %filtered, %picked, %doubled, %clear, %root
      : tensor<2x2xf32>, tensor<1x3x1xi32>, tensor<2xui8>, tensor<4xui8>, tensor<9xi1>, tensor<f32>
}
