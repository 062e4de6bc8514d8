func.func private @from_host(vector<2x3xi16>) -> vector<4xf32>

func.func @scale(%x: vector<4xf32>, %rows: memref<?xvector<2x3xi16>>) -> vector<4xf32> {
  %c1 = arith.constant 1 : index
  %row = memref.load %rows[%c1] : memref<?xvector<2x3xi16>>
  %factors = call @from_host(%row) : (vector<2x3xi16>) -> vector<4xf32>
  %scaled = arith.mulf %x, %factors : vector<4xf32>
  return %scaled : vector<4xf32>
}
