// cc: -fsanitize=address
memref.global @nothing : memref<index> = dense<0>

// The product and the addition make one kernel only if nothing reads the sums in between, by whatever means.
func.func @pointer_between() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<8x8xi32>
  %c = memref.alloc() : memref<8x8xi32>
  %address = memref.extract_aligned_pointer_as_index %c : memref<8x8xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %bits : i64 to !llvm.ptr
  linalg.fill ins(%one : i32) outs(%a : memref<8x8xi32>)
  linalg.fill ins(%zero : i32) outs(%c : memref<8x8xi32>)
  llvm.store %one, %p : i32, !llvm.ptr
  linalg.matmul ins(%a, %a : memref<8x8xi32>, memref<8x8xi32>) outs(%c : memref<8x8xi32>)
  %first = llvm.load %p : !llvm.ptr -> i32
  linalg.add ins(%c, %a : memref<8x8xi32>, memref<8x8xi32>) outs(%c : memref<8x8xi32>)
  vector.print %first : i32
  memref.dealloc %a : memref<8x8xi32>
  memref.dealloc %c : memref<8x8xi32>
  return
}

// x[0] does not change in the loop, but exists only if the loop runs.
func.func @first_of_nothing() {
  %nothing = memref.get_global @nothing : memref<index>
  %n = memref.load %nothing[] : memref<index>
  %x = memref.alloc(%n) : memref<?xf64>
  %y = memref.alloc(%n) : memref<?xf64>
  linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<?xf64>) outs(%y : memref<?xf64>) {
  ^bb0(%first: f64, %old: f64):
    %sum = arith.addf %first, %old : f64
    linalg.yield %sum : f64
  }
  vector.print %n : index
  memref.dealloc %x : memref<?xf64>
  memref.dealloc %y : memref<?xf64>
  return
}

#rows = affine_map<(i, j) -> (i, j)>

// The op that finishes the sums has two outputs, and they are the first.
func.func @sums_are_an_output() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last = arith.constant 31 : index
  %a = memref.alloc() : memref<32x32xi32>
  %c = memref.alloc() : memref<32x32xi32>
  %d = memref.alloc() : memref<32x32xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<32x32xi32>)
  linalg.fill ins(%zero : i32) outs(%c : memref<32x32xi32>)
  linalg.matmul ins(%a, %a : memref<32x32xi32>, memref<32x32xi32>) outs(%c : memref<32x32xi32>)
  linalg.generic {indexing_maps = [#rows, #rows], iterator_types = ["parallel", "parallel"]}
      outs(%c, %d : memref<32x32xi32>, memref<32x32xi32>) {
  ^bb0(%sum: i32, %old: i32):
    %more = arith.addi %sum, %one : i32
    %less = arith.subi %sum, %one : i32
    linalg.yield %more, %less : i32, i32
  }
  %x = memref.load %c[%last, %last] : memref<32x32xi32>
  %y = memref.load %d[%last, %last] : memref<32x32xi32>
  vector.print %x : i32
  vector.print %y : i32
  memref.dealloc %a : memref<32x32xi32>
  memref.dealloc %c : memref<32x32xi32>
  memref.dealloc %d : memref<32x32xi32>
  return
}

// Only the squares give the inner loop its size, and what makes them has no such loop.
func.func @sum_over_one_column(%x: tensor<2xi32>) attributes {no_inline} {
  %empty = tensor.empty() : tensor<2x1xi32>
  %squares = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, 0)>],
                             iterator_types = ["parallel"]} ins(%x : tensor<2xi32>) outs(%empty : tensor<2x1xi32>) {
  ^bb0(%element: i32, %old: i32):
    %square = arith.muli %element, %element : i32
    linalg.yield %square : i32
  } -> tensor<2x1xi32>
  %sums = linalg.reduce { arith.addi } ins(%squares : tensor<2x1xi32>) outs(%x : tensor<2xi32>) dimensions = [1]
  %last = arith.constant 1 : index
  %sum = tensor.extract %sums[%last] : tensor<2xi32>
  vector.print %sum : i32
  return
}

func.func @main() {
  call @pointer_between() : () -> ()
  call @first_of_nothing() : () -> ()
  call @sums_are_an_output() : () -> ()
  %x = arith.constant dense<[2, 3]> : tensor<2xi32>
  call @sum_over_one_column(%x) : (tensor<2xi32>) -> ()
  return
}
