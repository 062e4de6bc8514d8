// Tensors of any layout, from the host and from its functions. scripts/test-abi also compiles this with MLIR.
func.func @corner(%table: tensor<2x3xi32>) -> i32 attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = tensor.extract %table[%c1, %c2] : tensor<2x3xi32>
  return %x : i32
}

func.func @element(%table: tensor<?x?xi32>, %i: index, %j: index) -> i32 attributes {llvm.emit_c_interface} {
  %x = tensor.extract %table[%i, %j] : tensor<?x?xi32>
  return %x : i32
}

func.func @of_any_rank(%any: tensor<*xi32>, %i: index, %j: index) -> i32 attributes {llvm.emit_c_interface} {
  %table = tensor.cast %any : tensor<*xi32> to tensor<?x?xi32>
  %x = tensor.extract %table[%i, %j] : tensor<?x?xi32>
  return %x : i32
}

func.func private @produce(i32) -> tensor<?x?xi32> attributes {llvm.emit_c_interface}

func.func @consume(%which: i32) -> i32 attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %table = func.call @produce(%which) : (i32) -> tensor<?x?xi32>
  %x = tensor.extract %table[%c1, %c0] : tensor<?x?xi32>
  return %x : i32
}
