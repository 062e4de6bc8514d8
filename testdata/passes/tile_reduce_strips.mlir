// irc: --passes=tile-linalg,cse,dce
// The sums of neighbouring columns advance together.
func.func @columns(%m: memref<40x128xf32> {llvm.noalias}, %sums: memref<128xf32> {llvm.noalias}) {
  linalg.reduce { arith.addf } ins(%m : memref<40x128xf32>) outs(%sums : memref<128xf32>) dimensions = [0]
  return
}
