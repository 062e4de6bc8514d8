// Products of matrices: mixed element types, maps of one's own, zero points, and memrefs.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @show(%t: tensor<?x?xi32>) {
  %unranked = tensor.cast %t : tensor<?x?xi32> to tensor<*xi32>
  call @printMemrefI32(%unranked) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  %a = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : tensor<2x3xi8>
  %b = arith.constant dense<[[7, -8], [9, 10], [-11, 12]]> : tensor<3x2xi8>
  %v = arith.constant dense<[1, 10, 100]> : tensor<3xi32>
  %one = arith.constant 1 : i32
  %minus_two = arith.constant -2 : i32
  %two = arith.constant 2 : index
  %empty = tensor.empty(%two, %two) : tensor<?x?xi32>
  %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<?x?xi32>) -> tensor<?x?xi32>

  %signed = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%ones : tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%signed) : (tensor<?x?xi32>) -> ()

  %unsigned = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
                       affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>}
      ins(%b, %a : tensor<3x2xi8>, tensor<2x3xi8>) outs(%ones : tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%unsigned) : (tensor<?x?xi32>) -> ()

  %repeated = linalg.contract
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (n, m)>]
      ins(%a, %v : tensor<2x3xi8>, tensor<3xi32>) outs(%ones : tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%repeated) : (tensor<?x?xi32>) -> ()

  %quantized = linalg.quantized_matmul ins(%a, %b, %one, %minus_two : tensor<2x3xi8>, tensor<3x2xi8>, i32, i32)
      outs(%ones : tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%quantized) : (tensor<?x?xi32>) -> ()

  %row = memref.alloca() : memref<3xi32>
  %sum = memref.alloca() : memref<i32>
  linalg.fill ins(%minus_two : i32) outs(%row : memref<3xi32>)
  linalg.fill ins(%one : i32) outs(%sum : memref<i32>)
  linalg.dot ins(%row, %row : memref<3xi32>, memref<3xi32>) outs(%sum : memref<i32>)
  %dot = memref.load %sum[] : memref<i32>
  vector.print %dot : i32
  return
}
