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

// Weights that are wider than a block are laid out block by block.
memref.global "private" constant @wide : memref<2x64xf64> = dense<[
  [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
   16., 17., 18., 19., 20., 21., 22., 23., 24., 25., 26., 27., 28., 29., 30., 31.,
   32., 33., 34., 35., 36., 37., 38., 39., 40., 41., 42., 43., 44., 45., 46., 47.,
   48., 49., 50., 51., 52., 53., 54., 55., 56., 57., 58., 59., 60., 61., 62., 63.],
  [64., 65., 66., 67., 68., 69., 70., 71., 72., 73., 74., 75., 76., 77., 78., 79.,
   80., 81., 82., 83., 84., 85., 86., 87., 88., 89., 90., 91., 92., 93., 94., 95.,
   96., 97., 98., 99., 100., 101., 102., 103., 104., 105., 106., 107., 108., 109., 110., 111.,
   112., 113., 114., 115., 116., 117., 118., 119., 120., 121., 122., 123., 124., 125., 126., 127.]]>

func.func @by_wide_weights(%a: memref<64x2xf64> {llvm.noalias}, %c: memref<64x64xf64> {llvm.noalias}) {
  %w = memref.get_global @wide : memref<2x64xf64>
  linalg.matmul ins(%a, %w : memref<64x2xf64>, memref<2x64xf64>) outs(%c : memref<64x64xf64>)
  return
}
