// Every kind of global has its alignment, whatever the C compiler.
memref.global "private" @numbers : memref<40xi8> = dense<7> {alignment = 4096}
memref.global "private" @zeros : memref<40xi8> = uninitialized {alignment = 4096}
memref.global "private" @undefined : memref<40xi8> {alignment = 4096}
memref.global constant @shown : memref<3xf32> = dense<1.5> {alignment = 4096}
memref.global "private" constant @rows : memref<5000xi16> = dense<9> {alignment = 4096}
llvm.mlir.global internal @scalar(1 : i8) {alignment = 4096 : i64} : i8

func.func private @show(%address: index) {
  %mask = arith.constant 4095 : index
  %low = arith.andi %address, %mask : index
  vector.print %low : index
  return
}

func.func @main() {
  %numbers = memref.get_global @numbers : memref<40xi8>
  %0 = memref.extract_aligned_pointer_as_index %numbers : memref<40xi8> -> index
  call @show(%0) : (index) -> ()
  %zeros = memref.get_global @zeros : memref<40xi8>
  %1 = memref.extract_aligned_pointer_as_index %zeros : memref<40xi8> -> index
  call @show(%1) : (index) -> ()
  %undefined = memref.get_global @undefined : memref<40xi8>
  %2 = memref.extract_aligned_pointer_as_index %undefined : memref<40xi8> -> index
  call @show(%2) : (index) -> ()
  %shown = memref.get_global @shown : memref<3xf32>
  %3 = memref.extract_aligned_pointer_as_index %shown : memref<3xf32> -> index
  call @show(%3) : (index) -> ()
  %rows = memref.get_global @rows : memref<5000xi16>
  %4 = memref.extract_aligned_pointer_as_index %rows : memref<5000xi16> -> index
  call @show(%4) : (index) -> ()
  %scalar = llvm.mlir.addressof @scalar : !llvm.ptr
  %bits = llvm.ptrtoint %scalar : !llvm.ptr to i32
  %5 = arith.index_cast %bits : i32 to index
  call @show(%5) : (index) -> ()
  return
}
