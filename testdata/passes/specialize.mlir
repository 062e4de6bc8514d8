// irc: --passes=specialize,infer-noalias
// The private copy takes the module's own buffer, which can then be restrict.
func.func @clear(%m: memref<64xf32>, %x: f32) {
  affine.for %i = 0 to 64 {
    affine.store %x, %m[%i] : memref<64xf32>
  }
  return
}

func.func @caller(%x: f32) -> memref<64xf32> {
  %m = memref.alloc() : memref<64xf32>
  call @clear(%m, %x) : (memref<64xf32>, f32) -> ()
  return %m : memref<64xf32>
}
