// A new buffer with the sum of each row. row_sums.c calls it.
func.func @row_sums(%table: memref<?x?xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %table, %c0 : memref<?x?xf32>
  %cols = memref.dim %table, %c1 : memref<?x?xf32>
  %sums = memref.alloc(%rows) : memref<?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    %total = scf.for %j = %c0 to %cols step %c1 iter_args(%sum = %zero) -> f32 {
      %0 = memref.load %table[%i, %j] : memref<?x?xf32>
      %1 = arith.addf %sum, %0 : f32
      scf.yield %1 : f32
    }
    memref.store %total, %sums[%i] : memref<?xf32>
  }
  return %sums : memref<?xf32>
}
