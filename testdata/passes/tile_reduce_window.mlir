// irc: --passes=tile-linalg,cse,dce
// A short reduction is straight code.
func.func @window(%m: memref<3x64xf32> {llvm.noalias}, %sums: memref<64xf32> {llvm.noalias}) {
  linalg.reduce { arith.addf } ins(%m : memref<3x64xf32>) outs(%sums : memref<64xf32>) dimensions = [0]
  return
}
