// Descriptors that contradict their types reach the failure handler. Those with the static fields left zero do not.
// cc: -DIRC_FAIL=refuse
func.func @first(%batch: tensor<1x3xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %x = tensor.extract %batch[%c0, %c2] : tensor<1x3xi32>
  return %x : i32
}

func.func @fixed(%unused: i32, %table: memref<2x3xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %x = memref.load %table[%c1, %c1] : memref<2x3xi32>
  return %x : i32
}

func.func @open(%table: memref<?x?xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %x = memref.load %table[%c1, %c1] : memref<?x?xi32>
  return %x : i32
}

func.func private @lend() -> memref<2x3xi32> attributes {llvm.emit_c_interface}

func.func @borrow() -> i32 {
  %zero = arith.constant 0 : i32
  %table = func.call @lend() : () -> memref<2x3xi32>
  %x = func.call @fixed(%zero, %table) : (i32, memref<2x3xi32>) -> i32
  return %x : i32
}

// What is returned outlives the dense copy of a strided argument.
func.func @as_buffer(%table: tensor<2x3xi32>) -> memref<2x3xi32> {
  %buffer = bufferization.to_buffer %table read_only : tensor<2x3xi32> to memref<2x3xi32>
  return %buffer : memref<2x3xi32>
}
