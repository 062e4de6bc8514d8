func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %old = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %nines = arith.constant dense<9> : vector<4xi32>
  %mask = vector.create_mask %c2 : vector<4xi1>
  %new = vector.mask %mask { vector.transfer_write %nines, %old[%c1] : vector<4xi32>, tensor<4xi32> }
    : vector<4xi1> -> tensor<4xi32>
  %after = vector.transfer_read %new[%c0], %pad : tensor<4xi32>, vector<5xi32>
  vector.print %after : vector<5xi32>
  %places = arith.constant dense<[2, 1, 0, 0]> : vector<4xindex>
  %before = vector.gather %old[%c0][%places], %mask, %nines
    : tensor<4xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %before : vector<4xi32>
  return
}
