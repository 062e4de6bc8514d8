// A vector's first lane has the lowest bits, in memory and in a bitcast.
// not on s390x gcc-s390x: LLVM puts it highest there, so the C has an #error
func.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %mask = llvm.mlir.constant(dense<[true, false, true, true]> : vector<4xi1>) : vector<4xi1>
  llvm.store %mask, %p : vector<4xi1>, !llvm.ptr
  %bits = llvm.load %p : !llvm.ptr -> i4
  vector.print %bits : i4

  %odd = llvm.mlir.constant(0x0102030405F6 : i48) : i48
  %bytes = llvm.bitcast %odd : i48 to vector<6xi8>
  vector.print %bytes : vector<6xi8>
  return
}
