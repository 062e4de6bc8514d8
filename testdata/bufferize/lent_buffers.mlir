// irc frees each of these buffers, once and after its last use, which the sanitizer checks.
// cc: -fsanitize=address
!row = tensor<4xi32>

func.func private @first_of_copy(%m: memref<4xi32>) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %scratch = memref.alloc() : memref<4xi32>
  memref.copy %m, %scratch : memref<4xi32> to memref<4xi32>
  %v = memref.load %scratch[%c0] : memref<4xi32>
  memref.dealloc %scratch : memref<4xi32>
  return %v : i32
}

func.func private @same(%m: memref<4xi32>) -> memref<4xi32> attributes {no_inline} {
  return %m : memref<4xi32>
}

// This one's argument is the program's to free, and it does.
func.func private @consume(%m: memref<4xi32>) attributes {no_inline} {
  memref.dealloc %m : memref<4xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %x = arith.index_cast %i : index to i32
    %y = arith.index_cast %c2 : index to i32
    %s = tensor.splat %x : !row
    %t = tensor.from_elements %y, %x, %x, %x : !row
    %a = bufferization.to_buffer %s : !row to memref<4xi32>
    %b = bufferization.to_buffer %t : !row to memref<4xi32>
    %is_first = arith.cmpi eq, %i, %c0 : index
    %chosen = arith.select %is_first, %b, %a : memref<4xi32>
    %back = func.call @same(%chosen) : (memref<4xi32>) -> memref<4xi32>
    %v = func.call @first_of_copy(%back) : (memref<4xi32>) -> i32
    vector.print %v : i32

    %address = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    %bits = arith.index_cast %address : index to i64
    %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
    %w = llvm.load %pointer : !llvm.ptr -> i32
    vector.print %w : i32

    %given = bufferization.to_buffer %t : !row to memref<4xi32>
    func.call @consume(%given) : (memref<4xi32>) -> ()
  }
  return
}
