// Spellings of MLIR 16 to 21.
func.func private @printMemrefF32(tensor<*xf32>)

func.func @show(%t: tensor<2x2xf32>) {
  %unranked = tensor.cast %t : tensor<2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%unranked) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  %a = arith.constant dense<[[1, -2], [3, 4]]> : tensor<2x2xi8>
  %b = arith.constant dense<[[5, 6], [-7, 8]]> : tensor<2x2xi8>
  %row = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
  %half = arith.constant 0.5 : f32

  %0 = linalg.matmul_transpose_a ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>)
      outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%0) : (tensor<2x2xf32>) -> ()
  %1 = linalg.matmul_transpose_b ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>)
      outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%1) : (tensor<2x2xf32>) -> ()
  %2 = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>, cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %half : tensor<2x2xi8>, f32) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%2) : (tensor<2x2xf32>) -> ()
  %3 = tensor.pack %row padding_value(%half : f32) inner_dims_pos = [0] inner_tiles = [2] into %zeros
      : tensor<3xf32> -> tensor<2x2xf32>
  %4 = linalg.map ins(%3 : tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) (%x: f32) {
    %square = arith.mulf %x, %x : f32
    linalg.yield %square : f32
  }
  call @show(%4) : (tensor<2x2xf32>) -> ()
  return
}
