// No access crosses an op that may stop the program. The host goes on after each failure, and prints the memory.
// irc: --checks
// cc: -DIRC_FAIL=stop
memref.global @counts : memref<4xi32> = dense<0>

// The load is in bounds only after its check.
func.func @count(%k: index, %last: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %counts = memref.get_global @counts : memref<4xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    %goes_on = arith.cmpi ne, %i, %last : index
    cf.assert %goes_on, "stopped"
    %v = memref.load %counts[%k] : memref<4xi32>
    %w = arith.addi %v, %one : i32
    memref.store %w, %counts[%k] : memref<4xi32>
  }
  return
}

// The fill would be computed in the slice, which is in bounds only after the assertion.
func.func @place(%k: index) {
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i32
  %counts = memref.get_global @counts : memref<4xi32>
  %whole = bufferization.to_tensor %counts restrict writable : memref<4xi32> to tensor<4xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %part = linalg.fill ins(%nine : i32) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %fits = arith.cmpi ult, %k, %c3 : index
  cf.assert %fits, "no room"
  %new = tensor.insert_slice %part into %whole[%k][2][1] : tensor<2xi32> into tensor<4xi32>
  bufferization.materialize_in_destination %new in writable %counts : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}
