// One row times constant weights, which are packed by blocks of columns. The last block is partly used.
// not on msp430: its arrays are larger than memory there
// not on pcc: it never finishes compiling this

func.func @many_weights(%x: tensor<64xf32>) -> tensor<600xf32> attributes {no_inline} {
  %w = arith.constant sparse<[[1, 0], [63, 0], [2, 64], [63, 599]], [2.0, 1.0, -3.0, 10.0]> : tensor<64x600xf32>
  %half = arith.constant 0.5 : f32
  %empty = tensor.empty() : tensor<600xf32>
  %start = linalg.fill ins(%half : f32) outs(%empty : tensor<600xf32>) -> tensor<600xf32>
  %r = linalg.vecmat ins(%x, %w : tensor<64xf32>, tensor<64x600xf32>) outs(%start : tensor<600xf32>) -> tensor<600xf32>
  return %r : tensor<600xf32>
}

func.func @transposed(%x: tensor<100xi32>) -> tensor<100xi32> attributes {no_inline} {
  %w = arith.constant sparse<[[0, 5], [63, 99], [64, 1], [99, 98]], [2, 1, -3, 10]> : tensor<100x100xi32>
  %r = linalg.matvec ins(%w, %x : tensor<100x100xi32>, tensor<100xi32>) outs(%x : tensor<100xi32>) -> tensor<100xi32>
  return %r : tensor<100xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c63 = arith.constant 63 : index
  %c98 = arith.constant 98 : index
  %c598 = arith.constant 598 : index
  %integers = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    tensor.yield %n : i32
  } : tensor<100xi32>
  %first = tensor.extract_slice %integers[0] [64] [1] : tensor<100xi32> to tensor<64xi32>
  %floats = arith.sitofp %first : tensor<64xi32> to tensor<64xf32>

  %a = call @many_weights(%floats) : (tensor<64xf32>) -> tensor<600xf32>
  %no_float = arith.constant 0.0 : f32
  %a0 = vector.transfer_read %a[%c0], %no_float : tensor<600xf32>, vector<2xf32>
  %a1 = vector.transfer_read %a[%c63], %no_float : tensor<600xf32>, vector<2xf32>
  %a2 = vector.transfer_read %a[%c598], %no_float : tensor<600xf32>, vector<2xf32>
  vector.print %a0 : vector<2xf32>
  vector.print %a1 : vector<2xf32>
  vector.print %a2 : vector<2xf32>

  %b = call @transposed(%integers) : (tensor<100xi32>) -> tensor<100xi32>
  %no_integer = arith.constant 0 : i32
  %b0 = vector.transfer_read %b[%c0], %no_integer : tensor<100xi32>, vector<2xi32>
  %b1 = vector.transfer_read %b[%c63], %no_integer : tensor<100xi32>, vector<2xi32>
  %b2 = vector.transfer_read %b[%c98], %no_integer : tensor<100xi32>, vector<2xi32>
  vector.print %b0 : vector<2xi32>
  vector.print %b1 : vector<2xi32>
  vector.print %b2 : vector<2xi32>
  return
}
