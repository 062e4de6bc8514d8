// Packing with padding and a permutation, and back, with static sizes and then with dynamic sizes and tiles.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %plain = arith.constant dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10], [11, 12, 13, 14, 15]]> : tensor<3x5xi32>
  %padding = arith.constant -1 : i32
  %room = tensor.empty() : tensor<2x3x3xi32>
  %blank = arith.constant dense<0> : tensor<3x5xi32>
  %packed = linalg.pack %plain padding_value(%padding : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1]
      inner_tiles = [3] into %room : tensor<3x5xi32> -> tensor<2x3x3xi32>
  %back = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %blank
      : tensor<2x3x3xi32> -> tensor<3x5xi32>
  %0 = tensor.cast %packed : tensor<2x3x3xi32> to tensor<*xi32>
  call @printMemrefI32(%0) : (tensor<*xi32>) -> ()
  %1 = tensor.cast %back : tensor<3x5xi32> to tensor<*xi32>
  call @printMemrefI32(%1) : (tensor<*xi32>) -> ()

  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %any_plain = tensor.cast %plain : tensor<3x5xi32> to tensor<?x?xi32>
  %any_blank = tensor.cast %blank : tensor<3x5xi32> to tensor<?x?xi32>
  %any_room = tensor.empty(%two, %two, %three) : tensor<?x?x?x2xi32>
  %any_packed = linalg.pack %any_plain padding_value(%padding : i32) inner_dims_pos = [1, 0]
      inner_tiles = [%three, 2] into %any_room : tensor<?x?xi32> -> tensor<?x?x?x2xi32>
  %any_back = linalg.unpack %any_packed inner_dims_pos = [1, 0] inner_tiles = [%three, 2] into %any_blank
      : tensor<?x?x?x2xi32> -> tensor<?x?xi32>
  %2 = tensor.cast %any_packed : tensor<?x?x?x2xi32> to tensor<*xi32>
  call @printMemrefI32(%2) : (tensor<*xi32>) -> ()
  %3 = tensor.cast %any_back : tensor<?x?xi32> to tensor<*xi32>
  call @printMemrefI32(%3) : (tensor<*xi32>) -> ()
  return
}
