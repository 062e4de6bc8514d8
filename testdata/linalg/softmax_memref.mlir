// Equal elements share the sum equally, even where exp would overflow without the maximum.
func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %large = arith.constant 1000.0 : f32
  %small = arith.constant -1000.0 : f32
  %m = memref.alloc(%two) : memref<?x5xf32>
  linalg.fill ins(%large : f32) outs(%m : memref<?x5xf32>)
  memref.store %small, %m[%one, %two] : memref<?x5xf32>
  linalg.softmax dimension(1) ins(%m : memref<?x5xf32>) outs(%m : memref<?x5xf32>)
  %fifth = memref.load %m[%zero, %two] : memref<?x5xf32>
  %quarter = memref.load %m[%one, %one] : memref<?x5xf32>
  %none = memref.load %m[%one, %two] : memref<?x5xf32>
  vector.print %fifth : f32
  vector.print %quarter : f32
  vector.print %none : f32
  memref.dealloc %m : memref<?x5xf32>
  return
}
