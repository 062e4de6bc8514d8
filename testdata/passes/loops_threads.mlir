// irc: --passes=optimize-loops,cse
!M = memref<1024x1024xf32>
func.func @independent_rows(%m: !M, %x: f32) {
  affine.for %i = 0 to 1024 {
    affine.for %j = 0 to 1024 {
      affine.store %x, %m[%i, %j] : !M
    }
  }
  return
}
