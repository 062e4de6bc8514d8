// MLIR writes a flag that is a property as `false` when it is clear.
func.func @main() {
  %row = arith.constant 1 : index
  %column = arith.constant 2 : index
  %at = "affine.linearize_index"(%row, %column)
      <{disjoint = false, operandSegmentSizes = array<i32: 2, 0>, static_basis = array<i64: 2, 3>}>
      : (index, index) -> index
  vector.print %at : index
  return
}
