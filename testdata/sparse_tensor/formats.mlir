// One matrix in each kind of level, and the arrays that store it.
#CSC = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed), posWidth = 8, crdWidth = 16}>
#COO = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#Rows = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed, j : dense)}>
#Loose = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : loose_compressed)}>
#BSR = #sparse_tensor.encoding<{
  map = {ib, jb, ii, jj} (i = ib * 2 + ii, j = jb * 2 + jj) ->
        (ib = i floordiv 2 : dense, jb = j floordiv 2 : compressed, ii = i mod 2 : dense, jj = j mod 2 : dense)
}>
#TwoOfFour = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4])}>
#Window = #sparse_tensor.encoding<{
  map = (i : #sparse_tensor<slice(1, 2, 2)>, j : #sparse_tensor<slice(1, 3, 1)>) -> (i : compressed(nonunique), j : singleton)
}>
#Batches = #sparse_tensor.encoding<{map = (b, i) -> (b : batch, i : compressed)}>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %none = arith.constant 99 : index
  %dense = arith.constant dense<[[1, 0, 0, 2], [0, 3, 0, 0], [0, 0, 0, 0], [0, 0, 4, 5]]> : tensor<4x4xi32>

  %csc = sparse_tensor.convert %dense : tensor<4x4xi32> to tensor<4x4xi32, #CSC>
  sparse_tensor.print %csc : tensor<4x4xi32, #CSC>
  %coo = sparse_tensor.convert %csc : tensor<4x4xi32, #CSC> to tensor<4x4xi32, #COO>
  sparse_tensor.print %coo : tensor<4x4xi32, #COO>
  %rows = sparse_tensor.convert %coo : tensor<4x4xi32, #COO> to tensor<?x?xf32, #Rows>
  sparse_tensor.print %rows : tensor<?x?xf32, #Rows>
  %loose = sparse_tensor.convert %coo : tensor<4x4xi32, #COO> to tensor<4x4xi32, #Loose>
  sparse_tensor.print %loose : tensor<4x4xi32, #Loose>
  %blocks = sparse_tensor.convert %loose : tensor<4x4xi32, #Loose> to tensor<4x4xi32, #BSR>
  sparse_tensor.print %blocks : tensor<4x4xi32, #BSR>
  %pairs = sparse_tensor.convert %dense : tensor<4x4xi32> to tensor<4x4xi32, #TwoOfFour>
  sparse_tensor.print %pairs : tensor<4x4xi32, #TwoOfFour>

  // A slice shares the arrays.
  %window = tensor.extract_slice %coo[1, 1][2, 3][2, 1] : tensor<4x4xi32, #COO> to tensor<2x3xi32, #Window>
  sparse_tensor.foreach in %window : tensor<2x3xi32, #Window> do {
  ^bb0(%i: index, %j: index, %value: i32):
    vector.print %i : index punctuation <comma>
    vector.print %j : index punctuation <comma>
    vector.print %value : i32
  }

  %columns = sparse_tensor.coordinates %coo {level = 1 : index} : tensor<4x4xi32, #COO> to memref<?xindex, strided<[?], offset: ?>>
  %six = vector.transfer_read %columns[%c0], %none : memref<?xindex, strided<[?], offset: ?>>, vector<6xindex>
  vector.print %six : vector<6xindex>

  // Out to plain arrays, and back.
  %p0 = arith.constant dense<9> : tensor<2xindex>
  %i0 = arith.constant dense<9> : tensor<6x2xindex>
  %v0 = arith.constant dense<9> : tensor<6xi32>
  %p, %i, %v, %np, %ni, %nv = sparse_tensor.disassemble %coo : tensor<4x4xi32, #COO>
      out_lvls(%p0, %i0 : tensor<2xindex>, tensor<6x2xindex>) out_vals(%v0 : tensor<6xi32>)
      -> (tensor<2xindex>, tensor<6x2xindex>), tensor<6xi32>, (i32, tensor<i64>), index
  %coordinates = tensor.extract %ni[] : tensor<i64>
  vector.print %coordinates : i64
  %again = sparse_tensor.assemble (%p, %i), %v : (tensor<2xindex>, tensor<6x2xindex>), tensor<6xi32> to tensor<4x4xi32, #COO>
  %stored = tensor.extract %again[%c3, %c3] : tensor<4x4xi32, #COO>
  %absent = tensor.extract %again[%c3, %c1] : tensor<4x4xi32, #COO>
  vector.print %stored : i32
  vector.print %absent : i32

  // The batches need not be equally full.
  %ends = arith.constant dense<[[0, 1], [0, 2]]> : tensor<2x2xindex>
  %places = arith.constant dense<[[2, 0], [0, 1]]> : tensor<2x2xindex>
  %values = arith.constant dense<[[7, 0], [8, 9]]> : tensor<2x2xi32>
  %batches = sparse_tensor.assemble (%ends, %places), %values
      : (tensor<2x2xindex>, tensor<2x2xindex>), tensor<2x2xi32> to tensor<2x3xi32, #Batches>
  %whole = sparse_tensor.convert %batches : tensor<2x3xi32, #Batches> to tensor<2x3xi32>
  %zero = arith.constant 0 : i32
  %all = vector.transfer_read %whole[%c0, %c0], %zero : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %all : vector<2x3xi32>

  // As a dense tensor, this constant would not fit in memory. Of two entries at one place, the first counts.
  %list = arith.constant sparse<[[2000000000, 7], [5, 2000000000], [2000000000, 7]], [1, 0, 2]> : tensor<2000000001x2000000001xi32>
  %huge = sparse_tensor.convert %list : tensor<2000000001x2000000001xi32> to tensor<2000000001x2000000001xi32, #COO>
  sparse_tensor.print %huge : tensor<2000000001x2000000001xi32, #COO>
  return
}
