// irc: --passes=canonicalize
func.func @known_element(%x: f32, %y: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %t = tensor.from_elements %x, %y : tensor<2xf32>
  %e = tensor.extract %t[%c1] : tensor<2xf32>
  return %e : f32
}

func.func @known_size(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %t = tensor.empty(%n) : tensor<?xf32>
  %size = tensor.dim %t, %c0 : tensor<?xf32>
  return %size : index
}

func.func @views_of_the_whole(%t: tensor<6xf32>, %other: tensor<6xf32>, %x: f32) -> tensor<6xf32> {
  %cast = tensor.cast %t : tensor<6xf32> to tensor<6xf32>
  %slice = tensor.extract_slice %cast[0] [6] [1] : tensor<6xf32> to tensor<6xf32>
  %inserted = tensor.insert_slice %slice into %other[0] [6] [1] : tensor<6xf32> into tensor<6xf32>
  %padded = tensor.pad %inserted low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<6xf32>
  %matrix = tensor.expand_shape %padded [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %flat = tensor.collapse_shape %matrix [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %flat : tensor<6xf32>
}

func.func @views_of_empty() -> tensor<2xf32> {
  %empty = tensor.empty() : tensor<6xf32>
  %slice = tensor.extract_slice %empty[1] [2] [1] : tensor<6xf32> to tensor<2xf32>
  return %slice : tensor<2xf32>
}

func.func @cast_of_cast(%t: tensor<2x3xf32>) -> tensor<2x?xf32> {
  %any = tensor.cast %t : tensor<2x3xf32> to tensor<?x?xf32>
  %rows = tensor.cast %any : tensor<?x?xf32> to tensor<2x?xf32>
  return %rows : tensor<2x?xf32>
}
