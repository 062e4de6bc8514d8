// irc: --passes=tile-linalg,cse,dce
// One kernel takes the fill before the product and the activation after it, and sums in the final output.
!A = memref<1200x32xf32>
!B = memref<32x128xf32>
!C = memref<1200x128xf32>
func.func @layer(%a: !A {llvm.noalias}, %b: !B {llvm.noalias}, %out: !C {llvm.noalias}) {
  %zero = arith.constant 0.0 : f32
  %sums = memref.alloc() : !C
  linalg.fill ins(%zero : f32) outs(%sums : !C)
  linalg.matmul ins(%a, %b : !A, !B) outs(%sums : !C)
  linalg.abs ins(%sums : !C) outs(%out : !C)
  memref.dealloc %sums : !C
  return
}

// Five columns would leave most lanes idle, so the vectors run down the rows.
func.func @narrow(%a: memref<256x512xf32> {llvm.noalias}, %b: memref<256x5xf32> {llvm.noalias},
                  %c: memref<512x5xf32> {llvm.noalias}) {
  linalg.matmul
    indexing_maps = [affine_map<(i, j, k) -> (k, i)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]
    ins(%a, %b : memref<256x512xf32>, memref<256x5xf32>) outs(%c : memref<512x5xf32>)
  return
}
