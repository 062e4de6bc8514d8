// irc: --passes=lower-vectors,dce
// A vector is held in SIMD pieces, not in an array.
func.func @pieces(%m: memref<?xf32>, %i: index) {
  %v = vector.load %m[%i] : memref<?xf32>, vector<32xf32>
  %square = arith.mulf %v, %v : vector<32xf32>
  vector.store %square, %m[%i] : memref<?xf32>, vector<32xf32>
  return
}
