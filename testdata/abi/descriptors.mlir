// scripts/test-abi also compiles this with MLIR, and links the same host.
!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func private @observe(!strided, i32) attributes {llvm.emit_c_interface}
func.func private @observe_any(memref<*xf32>) attributes {llvm.emit_c_interface}

func.func @row_sums(%table: !strided) -> memref<?xf32> attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %table, %c0 : !strided
  %columns = memref.dim %table, %c1 : !strided
  %sums = memref.alloc(%rows) : memref<?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    %sum = scf.for %j = %c0 to %columns step %c1 iter_args(%so_far = %zero) -> f32 {
      %x = memref.load %table[%i, %j] : !strided
      %next = arith.addf %so_far, %x : f32
      scf.yield %next : f32
    }
    memref.store %sum, %sums[%i] : memref<?xf32>
  }
  return %sums : memref<?xf32>
}

func.func @odd_columns(%table: memref<3x4xf32>) -> !strided attributes {llvm.emit_c_interface} {
  %view = memref.subview %table[1, 1] [2, 2] [1, 2] : memref<3x4xf32> to memref<2x2xf32, strided<[4, 2], offset: 5>>
  %any = memref.cast %view : memref<2x2xf32, strided<[4, 2], offset: 5>> to !strided
  %tag = arith.constant -7 : i32
  func.call @observe(%any, %tag) : (!strided, i32) -> ()
  return %any : !strided
}

func.func @rank_and_corner(%any: memref<*xf32>) -> (index, f32) attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  func.call @observe_any(%any) : (memref<*xf32>) -> ()
  %rank = memref.rank %any : memref<*xf32>
  %table = memref.cast %any : memref<*xf32> to !strided
  %corner = memref.load %table[%c1, %c1] : !strided
  return %rank, %corner : index, f32
}

func.func @forget_rank(%table: !strided) -> memref<*xf32> attributes {llvm.emit_c_interface} {
  %any = memref.cast %table : !strided to memref<*xf32>
  return %any : memref<*xf32>
}

func.func @bump(%cell: memref<i64>, %by: i8) -> i64 attributes {llvm.emit_c_interface} {
  %old = memref.load %cell[] : memref<i64>
  %wide = arith.extsi %by : i8 to i64
  %new = arith.addi %old, %wide : i64
  memref.store %new, %cell[] : memref<i64>
  return %old : i64
}
