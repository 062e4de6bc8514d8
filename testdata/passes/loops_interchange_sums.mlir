// irc: --passes=lower-affine,licm,optimize-loops,canonicalize,cse
// In both nests the inner loop has no stride, but waits for a sum. Its `scf.if` keeps it from being raised or jammed.
!V = memref<?xf32>
func.func @sum_in_memory(%v: !V, %n: index, %c: i1, %x: f32) {
  affine.for %i = 0 to %n {
    affine.for %k = 0 to %n {
      scf.if %c {
        %old = affine.load %v[%i] : !V
        %new = arith.addf %old, %x : f32
        affine.store %new, %v[%i] : !V
      }
    }
  }
  return
}

// The shifted subscript is computed again in each run of lanes, and needs no array.
func.func @carried_sum(%v: !V, %n: index, %c: i1, %x: f32) {
  affine.for %i = 0 to %n {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %r = affine.for %k = 0 to %n iter_args(%sum = %x) -> f32 {
      %term = memref.load %v[%next] : !V
      %new = scf.if %c -> f32 {
        %more = arith.addf %sum, %term : f32
        scf.yield %more : f32
      } else {
        scf.yield %sum : f32
      }
      affine.yield %new : f32
    }
    memref.store %r, %v[%next] : !V
  }
  return
}
