// irc: --passes=tile-linalg,cse,dce,symbol-dce
// Constant weights that are stored by column are transposed at translation time.
!A = memref<256x2xi32>
!W = memref<16x2xi32>
!C = memref<256x16xi32>
memref.global "private" constant @weights : !W = dense<[
  [0, 16], [1, 17], [2, 18], [3, 19], [4, 20], [5, 21], [6, 22], [7, 23],
  [8, 24], [9, 25], [10, 26], [11, 27], [12, 28], [13, 29], [14, 30], [15, 31]]>

func.func @by_transposed_weights(%a: !A {llvm.noalias}, %c: !C {llvm.noalias}) {
  %w = memref.get_global @weights : !W
  linalg.matmul
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
    ins(%a, %w : !A, !W) outs(%c : !C)
  return
}
