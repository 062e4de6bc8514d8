// irc: --passes=tile-linalg,cse,dce
// Rows of f64 are jammed three at a time.
func.func @jammed(%m: memref<7x128xf64> {llvm.noalias}, %sums: memref<7xf64> {llvm.noalias}) {
  linalg.reduce { arith.addf } ins(%m : memref<7x128xf64>) outs(%sums : memref<7xf64>) dimensions = [1]
  return
}

// The C compiler can vectorise one row of integers, whose two loops merge.
func.func @one_at_a_time(%m: memref<7x8x16xi32> {llvm.noalias}, %sums: memref<7xi32> {llvm.noalias}) {
  linalg.reduce { arith.addi } ins(%m : memref<7x8x16xi32>) outs(%sums : memref<7xi32>) dimensions = [1, 2]
  return
}

// And split-sums will take a row's maximum.
func.func @left_to_split(%m: memref<32x128xf32> {llvm.noalias}, %most: memref<32xf32> {llvm.noalias}) {
  linalg.reduce { arith.maximumf } ins(%m : memref<32x128xf32>) outs(%most : memref<32xf32>) dimensions = [1]
  return
}
