func.func private @printMemrefI32(tensor<*xi32>)

func.func private @bytes() -> tensor<70xi8> attributes {no_inline} {
  %factor = arith.constant 149 : index
  %bytes = tensor.generate {
  ^bb0(%i: index):
    %product = arith.muli %i, %factor : index
    %byte = arith.index_cast %product : index to i8
    tensor.yield %byte : i8
  } : tensor<70xi8>
  return %bytes : tensor<70xi8>
}

func.func @main() {
  %bytes = call @bytes() : () -> tensor<70xi8>
  %zero = arith.constant 0 : i32
  %least = arith.constant -128 : i32

  // Seven rows are a tile and one more. A depth of ten ends in a quad that overlaps the one before it.
  %rows = tensor.expand_shape %bytes [[0, 1]] output_shape [7, 10] : tensor<70xi8> into tensor<7x10xi8>
  %weights = arith.constant dense<"0x7FFA0580808005057F7FFA80057F800580FAFA7F7F80FA8080807F80808080808080807FFA80057FFAFA7F800505FA80FA05"> : tensor<10x5xi8>
  %bias = arith.constant dense<1000> : tensor<7x5xi32>
  %product = linalg.quantized_matmul ins(%rows, %weights, %least, %zero : tensor<7x10xi8>, tensor<10x5xi8>, i32, i32)
      outs(%bias : tensor<7x5xi32>) -> tensor<7x5xi32>
  %printed = tensor.cast %product : tensor<7x5xi32> to tensor<*xi32>
  call @printMemrefI32(%printed) : (tensor<*xi32>) -> ()
  return
}
