// irc: --passes=mem2reg,dce
func.func @counter(%n: index, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  scf.for %i = %c1 to %n step %c1 {
    %old = memref.load %cell[] : memref<i32>
    %new = arith.addi %old, %x : i32
    memref.store %new, %cell[] : memref<i32>
  }
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}
