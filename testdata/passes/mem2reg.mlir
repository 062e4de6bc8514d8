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

func.func @small_array(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xi32>
  memref.store %x, %pair[%c0] : memref<2xi32>
  memref.store %y, %pair[%c1] : memref<2xi32>
  %first = memref.load %pair[%c0] : memref<2xi32>
  return %first : i32
}
