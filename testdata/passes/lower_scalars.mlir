// irc: --passes=normalize-loops,lower-aggregates,cse,dce
// The buffer is a local array, and the loop, which cannot overflow, keeps its variable.
func.func @cheap_forms(%x: f32, %j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c64 = arith.constant 64 : index
  %m = memref.alloca() : memref<64xf32>
  scf.for %i = %c0 to %c64 step %c2 {
    memref.store %x, %m[%i] : memref<64xf32>
  }
  %r = memref.load %m[%j] : memref<64xf32>
  return %r : f32
}
