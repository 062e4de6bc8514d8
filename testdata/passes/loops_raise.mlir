// irc: --passes=lower-affine,licm,optimize-loops,canonicalize,cse
!M = memref<64x64xf32>
!V = memref<64xf32>

// The nest is distributed into two generics.
func.func @reduces(%m: !M {llvm.noalias}, %sums: !V {llvm.noalias}, %zero: f32) {
  affine.for %i = 0 to 64 {
    affine.store %zero, %sums[%i] : !V
    affine.for %j = 0 to 64 {
      %x = affine.load %m[%i, %j] : !M
      %old = affine.load %sums[%i] : !V
      %new = arith.addf %old, %x : f32
      affine.store %new, %sums[%i] : !V
    }
  }
  return
}

// The original nest is kept for when the two overlap.
func.func @transposes(%from: !M, %to: !M) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      %x = affine.load %from[%j, %i] : !M
      affine.store %x, %to[%i, %j] : !M
    }
  }
  return
}
