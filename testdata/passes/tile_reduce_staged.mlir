// irc: --passes=tile-linalg,cse,dce
// Rows of f32 are transposed piece by piece, so that their sums advance together.
func.func @rows(%m: memref<32x128xf32> {llvm.noalias}, %sums: memref<32xf32> {llvm.noalias}) {
  linalg.reduce { arith.addf } ins(%m : memref<32x128xf32>) outs(%sums : memref<32xf32>) dimensions = [1]
  return
}
