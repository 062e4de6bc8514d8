// irc: --passes=dce
func.func @dead_cycle(%n: index, %x: i32, %m: memref<i32>) -> i32 {
  %c1 = arith.constant 1 : index
  %unused = memref.load %m[] : memref<i32>
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%live = %x, %dead = %x) -> (i32, i32) {
    %sum = arith.addi %live, %x : i32
    %product = arith.muli %dead, %live : i32
    scf.yield %sum, %product : i32, i32
  }
  return %r#0 : i32
^unreachable:
  return %x : i32
}
