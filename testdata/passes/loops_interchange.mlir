// irc: --passes=optimize-loops,canonicalize,cse
// Each row needs the one before it, so the nest cannot be raised. %j moves innermost, and %i is unrolled and jammed.
!M = memref<64x64xf32>
func.func @down_columns(%m: !M) {
  affine.for %j = 0 to 64 {
    affine.for %i = 1 to 64 {
      %above = affine.load %m[%i - 1, %j] : !M
      %square = arith.mulf %above, %above : f32
      affine.store %square, %m[%i, %j] : !M
    }
  }
  return
}
