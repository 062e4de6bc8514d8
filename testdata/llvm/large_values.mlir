// Aggregates that are too large to split are copied as bytes, and keep the value that they had when loaded.
// not on msp430: its arrays are larger than memory there
!buffer = !llvm.struct<(i32, array<100000 x i8>)>
!row = !llvm.array<40 x i16>
llvm.mlir.global internal @first(#llvm.zero) : !buffer
llvm.mlir.global internal @second(#llvm.zero) : !buffer

func.func private @show(%p: !llvm.ptr) {
  %all = llvm.load %p : !llvm.ptr -> !buffer
  %count = llvm.extractvalue %all[0] : !buffer
  %bytes = llvm.extractvalue %all[1] : !buffer
  %byte = llvm.extractvalue %bytes[75] : !llvm.array<100000 x i8>
  vector.print %count : i32
  vector.print %byte : i8
  return
}

func.func @main() {
  %a = llvm.mlir.addressof @first : !llvm.ptr
  %b = llvm.mlir.addressof @second : !llvm.ptr
  %row = llvm.mlir.constant(dense<257> : tensor<40xi16>) : !row
  llvm.store %row, %a : !row, !llvm.ptr

  %old_a = llvm.load %a : !llvm.ptr -> !buffer
  %old_b = llvm.load %b : !llvm.ptr -> !buffer
  llvm.store %old_b, %a : !buffer, !llvm.ptr
  llvm.store %old_a, %b : !buffer, !llvm.ptr
  call @show(%a) : (!llvm.ptr) -> ()
  call @show(%b) : (!llvm.ptr) -> ()

  %zero = llvm.mlir.zero : !buffer
  llvm.store %zero, %b : !buffer, !llvm.ptr
  call @show(%b) : (!llvm.ptr) -> ()
  return
}
