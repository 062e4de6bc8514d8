memref.global "private" @grid : memref<2x5xi32> = dense<[[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]>
memref.global "private" @rows : memref<2xvector<3xi32>>

func.func @show(%m: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %m[%c0, %c0] : memref<?x?xi32>, vector<2x5xi32>
  vector.print %all : vector<2x5xi32>
  return
}

func.func @transfers(%m: memref<?x?xi32>, %c1: index, %c2: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %edge = vector.transfer_read %m[%c1, %c2], %pad : memref<?x?xi32>, vector<2x4xi32>
  vector.print %edge : vector<2x4xi32>
  %turned = vector.transfer_read %m[%c0, %c2], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<?x?xi32>, vector<4x2xi32>
  vector.print %turned : vector<4x2xi32>
  %repeated = vector.transfer_read %m[%c1, %c1], %pad
    {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<?x?xi32>, vector<2x4xi32>
  vector.print %repeated : vector<2x4xi32>
  %first = vector.create_mask %c2 : vector<4xi1>
  %some = vector.mask %first { vector.transfer_read %m[%c1, %c0], %pad : memref<?x?xi32>, vector<4xi32> }
    : vector<4xi1> -> vector<4xi32>
  vector.print %some : vector<4xi32>
  vector.transfer_write %some, %m[%c0, %c2] : vector<4xi32>, memref<?x?xi32>
  call @show(%m) : (memref<?x?xi32>) -> ()
  return
}

func.func @masked(%m: memref<?x?xi32>, %mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %others = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  %places = arith.constant dense<[3, 100, -1, 0]> : vector<4xi8>
  %kept = vector.maskedload %m[%c1, %c1], %mask, %others : memref<?x?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %kept : vector<4xi32>
  %spread = vector.expandload %m[%c1, %c1], %mask, %others : memref<?x?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %spread : vector<4xi32>
  %found = vector.gather %m[%c1, %c1][%places], %mask, %others
    : memref<?x?xi32>, vector<4xi8>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %found : vector<4xi32>
  vector.scatter %m[%c1, %c1][%places], %mask, %others : memref<?x?xi32>, vector<4xi8>, vector<4xi1>, vector<4xi32>
  vector.compressstore %m[%c0, %c0], %mask, %others : memref<?x?xi32>, vector<4xi1>, vector<4xi32>
  call @show(%m) : (memref<?x?xi32>) -> ()
  return
}

func.func @vector_elements() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.get_global @rows : memref<2xvector<3xi32>>
  %row = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %double = arith.addi %row, %row : vector<3xi32>
  memref.store %row, %rows[%c0] : memref<2xvector<3xi32>>
  memref.store %double, %rows[%c1] : memref<2xvector<3xi32>>
  %as_one = vector.type_cast %rows : memref<2xvector<3xi32>> to memref<vector<2x3xi32>>
  %both = memref.load %as_one[] : memref<vector<2x3xi32>>
  vector.print %both : vector<2x3xi32>
  %local = memref.alloca() : memref<4xf32>
  %view = vector.type_cast %local : memref<4xf32> to memref<vector<4xf32>>
  %ramp = arith.constant dense<[0.5, 1.5, 2.5, 3.5]> : vector<4xf32>
  memref.store %ramp, %view[] : memref<vector<4xf32>>
  %second = memref.load %local[%c1] : memref<4xf32>
  vector.print %second : f32
  %pair = affine.vector_load %local[2] : memref<4xf32>, vector<2xf32>
  affine.vector_store %pair, %local[0] : memref<4xf32>, vector<2xf32>
  %again = memref.load %view[] : memref<vector<4xf32>>
  vector.print %again : vector<4xf32>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %grid = memref.get_global @grid : memref<2x5xi32>
  %m = memref.cast %grid : memref<2x5xi32> to memref<?x?xi32>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  call @transfers(%m, %c1, %c2) : (memref<?x?xi32>, index, index) -> ()
  call @masked(%m, %mask) : (memref<?x?xi32>, vector<4xi1>) -> ()
  call @vector_elements() : () -> ()
  return
}
