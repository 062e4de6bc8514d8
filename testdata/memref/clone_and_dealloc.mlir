// A clone has its own buffer, and bufferization.dealloc frees each buffer once unless it is retained.
func.func @main() {
  %c1 = arith.constant 1 : index
  %yes = arith.constant true
  %no = arith.constant false
  %four = arith.constant 4 : i32
  %five = arith.constant 5 : i32
  %original = memref.alloc() : memref<2x3xi32>
  linalg.fill ins(%four : i32) outs(%original : memref<2x3xi32>)
  %column = memref.subview %original[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  %strided = bufferization.clone %column : memref<2xi32, strided<[3], offset: 1>> to memref<2xi32, strided<[3], offset: 1>>
  %unranked = memref.cast %original : memref<2x3xi32> to memref<*xi32>
  %whole = bufferization.clone %unranked : memref<*xi32> to memref<*xi32>
  %ranked = memref.cast %whole : memref<*xi32> to memref<?x?xi32>
  memref.store %five, %original[%c1, %c1] : memref<2x3xi32>

  %kept:2 = bufferization.dealloc (%original, %unranked, %strided, %whole
      : memref<2x3xi32>, memref<*xi32>, memref<2xi32, strided<[3], offset: 1>>, memref<*xi32>) if (%yes, %yes, %no, %yes)
      retain (%ranked, %strided : memref<?x?xi32>, memref<2xi32, strided<[3], offset: 1>>)
  %a = memref.load %strided[%c1] : memref<2xi32, strided<[3], offset: 1>>
  %b = memref.load %ranked[%c1, %c1] : memref<?x?xi32>
  vector.print %a : i32
  vector.print %b : i32
  vector.print %kept#0 : i1
  vector.print %kept#1 : i1
  bufferization.dealloc (%ranked, %strided : memref<?x?xi32>, memref<2xi32, strided<[3], offset: 1>>) if (%kept#0, %yes)
  return
}
