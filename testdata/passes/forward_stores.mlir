// irc: --passes=forward-stores
func.func @after_a_store(%m: memref<?xf32>, %i: index, %x: f32) -> f32 {
  memref.store %x, %m[%i] : memref<?xf32>
  %r = memref.load %m[%i] : memref<?xf32>
  return %r : f32
}

func.func @after_a_load(%m: memref<?xf32>, %i: index, %j: index, %x: f32) -> (f32, f32, f32) {
  %first = memref.load %m[%i] : memref<?xf32>
  %same = memref.load %m[%i] : memref<?xf32>
  memref.store %x, %m[%j] : memref<?xf32>
  %perhaps_changed = memref.load %m[%i] : memref<?xf32>
  return %first, %same, %perhaps_changed : f32, f32, f32
}

func.func @into_a_region(%m: memref<f32>, %c: i1, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  scf.if %c {
    %same = memref.load %m[] : memref<f32>
    vector.print %same : f32
  }
  return
}
