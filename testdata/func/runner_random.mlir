// The numbers are those that MLIR's own library gives.
func.func private @rtsrand(index) -> !llvm.ptr
func.func private @rtrand(!llvm.ptr, i64) -> i64
func.func private @rtdrand(!llvm.ptr)
func.func private @shuffle(memref<?xi64>, !llvm.ptr) attributes {llvm.emit_c_interface}
func.func private @stdSortI64(index, memref<?xi64>) attributes {llvm.emit_c_interface}
func.func private @stdSortF32(index, memref<?xf32>) attributes {llvm.emit_c_interface}
func.func private @stdSortF64(i64, memref<?xf64>) attributes {llvm.emit_c_interface}

func.func @draw(%generator: !llvm.ptr, %bound: i64) {
  %number = call @rtrand(%generator, %bound) : (!llvm.ptr, i64) -> i64
  vector.print %number : i64
  return
}

// Prints the first six of a permutation, and then of those when they are sorted.
func.func @permute(%generator: !llvm.ptr, %count: index) {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %numbers = memref.alloc(%count) : memref<?xi64>
  call @shuffle(%numbers, %generator) : (memref<?xi64>, !llvm.ptr) -> ()
  %shuffled = vector.load %numbers[%c0] : memref<?xi64>, vector<6xi64>
  vector.print %shuffled : vector<6xi64>
  call @stdSortI64(%c6, %numbers) : (index, memref<?xi64>) -> ()
  %sorted = vector.load %numbers[%c0] : memref<?xi64>, vector<6xi64>
  vector.print %sorted : vector<6xi64>
  memref.dealloc %numbers : memref<?xi64>
  return
}

func.func @sort_floats() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %three = arith.constant 3 : i64
  %unsorted = arith.constant dense<[2.5, -1.0, 0.5, -7.0]> : vector<4xf32>
  %floats = memref.alloca(%c4) : memref<?xf32>
  vector.store %unsorted, %floats[%c0] : memref<?xf32>, vector<4xf32>
  call @stdSortF32(%c4, %floats) : (index, memref<?xf32>) -> ()
  %sorted = vector.load %floats[%c0] : memref<?xf32>, vector<4xf32>
  vector.print %sorted : vector<4xf32>

  %wide = arith.extf %unsorted : vector<4xf32> to vector<4xf64>
  %doubles = memref.alloca(%c4) : memref<?xf64>
  vector.store %wide, %doubles[%c0] : memref<?xf64>, vector<4xf64>
  call @stdSortF64(%three, %doubles) : (i64, memref<?xf64>) -> ()
  %partly = vector.load %doubles[%c0] : memref<?xf64>, vector<4xf64>
  vector.print %partly : vector<4xf64>
  return
}

func.func @main() {
  %seed = arith.constant 7 : index
  %generator = call @rtsrand(%seed) : (index) -> !llvm.ptr
  %bound1 = arith.constant 0 : i64
  call @draw(%generator, %bound1) : (!llvm.ptr, i64) -> ()
  %bound2 = arith.constant 1 : i64
  call @draw(%generator, %bound2) : (!llvm.ptr, i64) -> ()
  %bound3 = arith.constant 1 : i64
  call @draw(%generator, %bound3) : (!llvm.ptr, i64) -> ()
  %bound4 = arith.constant 1 : i64
  call @draw(%generator, %bound4) : (!llvm.ptr, i64) -> ()
  %bound5 = arith.constant 1 : i64
  call @draw(%generator, %bound5) : (!llvm.ptr, i64) -> ()
  %bound6 = arith.constant 1 : i64
  call @draw(%generator, %bound6) : (!llvm.ptr, i64) -> ()
  %bound7 = arith.constant 100 : i64
  call @draw(%generator, %bound7) : (!llvm.ptr, i64) -> ()
  %bound8 = arith.constant 3000000000 : i64
  call @draw(%generator, %bound8) : (!llvm.ptr, i64) -> ()
  %bound9 = arith.constant 3000000000 : i64
  call @draw(%generator, %bound9) : (!llvm.ptr, i64) -> ()
  %bound10 = arith.constant 4294967295 : i64
  call @draw(%generator, %bound10) : (!llvm.ptr, i64) -> ()
  %bound11 = arith.constant 4294967296 : i64
  call @draw(%generator, %bound11) : (!llvm.ptr, i64) -> ()
  %bound12 = arith.constant 1000000000000 : i64
  call @draw(%generator, %bound12) : (!llvm.ptr, i64) -> ()
  %bound13 = arith.constant 9223372036854775807 : i64
  call @draw(%generator, %bound13) : (!llvm.ptr, i64) -> ()
  %bound14 = arith.constant -1 : i64
  call @draw(%generator, %bound14) : (!llvm.ptr, i64) -> ()
  %c6 = arith.constant 6 : index
  call @permute(%generator, %c6) : (!llvm.ptr, index) -> ()
  %c7 = arith.constant 7 : index
  call @permute(%generator, %c7) : (!llvm.ptr, index) -> ()
  %c65535 = arith.constant 65535 : index
  call @permute(%generator, %c65535) : (!llvm.ptr, index) -> ()
  %c65536 = arith.constant 65536 : index
  call @permute(%generator, %c65536) : (!llvm.ptr, index) -> ()
  %c70000 = arith.constant 70000 : index
  call @permute(%generator, %c70000) : (!llvm.ptr, index) -> ()
  call @rtdrand(%generator) : (!llvm.ptr) -> ()
  call @sort_floats() : () -> ()
  return
}
