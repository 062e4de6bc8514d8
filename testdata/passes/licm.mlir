// irc: --passes=licm
// The division may trap, so it stays where it is.
func.func @nest(%n: index, %x: index, %m: memref<?xindex>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    scf.for %j = %c1 to %n step %c1 {
      %square = arith.muli %x, %x : index
      %row = arith.addi %square, %i : index
      %quotient = arith.divui %row, %x : index
      memref.store %quotient, %m[%j] : memref<?xindex>
    }
  }
  return
}
