// irc: --passes=tile-linalg,cse,dce,symbol-dce
// The weights are packed in quads and the product is narrowed as it is stored, so the buffer of i32 goes unused.
!A = tensor<24x6xi8>
!W = tensor<6x4xi8>
!Sums = tensor<24x4xi32>
func.func @layer(%a: !A, %zero_point: i32) -> tensor<24x4xi8> {
  %zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : !Sums
  %weights = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19, 20],
                                   [-1, -2, -3, -4]]> : !W
  %sums = linalg.quantized_matmul ins(%a, %weights, %zero_point, %zero : !A, !W, i32, i32) outs(%zeros : !Sums) -> !Sums
  %bytes = arith.trunci %sums : !Sums to tensor<24x4xi8>
  return %bytes : tensor<24x4xi8>
}

// Weights that are not constants are packed at run time, as bytes. Their zero point multiplies the sum of each row.
!Matrix = tensor<16x16xi8>
!Product = tensor<16x16xi32>
func.func @attend(%a: !Matrix, %b: !Matrix, %a_zero: i32, %b_zero: i32, %c: !Product) -> !Product {
  %r = linalg.quantized_matmul ins(%a, %b, %a_zero, %b_zero : !Matrix, !Matrix, i32, i32) outs(%c : !Product) -> !Product
  return %r : !Product
}

!Image = tensor<1x6x16xi8>
!Blurred = tensor<1x4x16xi32>
func.func @depthwise(%image: !Image, %filters: tensor<3x16xi8>, %sums: !Blurred) -> !Blurred {
  %r = linalg.depthwise_conv_1d_nwc_wc ins(%image, %filters : !Image, tensor<3x16xi8>) outs(%sums : !Blurred) -> !Blurred
  return %r : !Blurred
}
