// irc: --passes=promote-reductions
func.func @load_and_store_leave(%sum: memref<f32> {llvm.noalias}, %m: memref<?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %old = memref.load %sum[] : memref<f32>
    %x = memref.load %m[%i] : memref<?xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %sum[] : memref<f32>
  }
  return
}

// The sum may be an element of %m.
func.func @only_the_load_leaves(%sum: memref<f32>, %m: memref<?xf32>) {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c1 to %c9 step %c1 {
    %old = memref.load %sum[] : memref<f32>
    %x = memref.load %m[%i] : memref<?xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %sum[] : memref<f32>
  }
  return
}

// The subscripts show that the sum is none of the terms.
func.func @within_one_buffer(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c1 to %c9 step %c1 {
    %old = memref.load %m[%c0] : memref<?xf32>
    %x = memref.load %m[%i] : memref<?xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %m[%c0] : memref<?xf32>
  }
  return
}
