// Loops that the program writes itself, and the ops that MLIR's sparsifier leaves.
// not on pcc: it cuts names to 63 characters, and two structs of results differ only after that
#Vector = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#COO = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton(soa))}>
#Pairs = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed, j : singleton)}>
!Vector = tensor<6xi32, #Vector>
!Matrix = tensor<2x3xi32, #CSR>

func.func private @merge(%a: !Vector, %b: !Vector) -> !Vector {
  %empty = tensor.empty() : !Vector
  %in_a = sparse_tensor.extract_iteration_space %a lvls = 0 : !Vector -> !sparse_tensor.iter_space<#Vector, lvls = 0>
  %in_b = sparse_tensor.extract_iteration_space %b lvls = 0 : !Vector -> !sparse_tensor.iter_space<#Vector, lvls = 0>
  %filled = sparse_tensor.coiterate (%in_a, %in_b) at(%i) iter_args(%out = %empty)
      : (!sparse_tensor.iter_space<#Vector, lvls = 0>, !sparse_tensor.iter_space<#Vector, lvls = 0>) -> !Vector
  case %at_a, _ {
    %x = sparse_tensor.extract_value %a at %at_a : !Vector, !sparse_tensor.iterator<#Vector, lvls = 0>
    %next = tensor.insert %x into %out[%i] : !Vector
    sparse_tensor.yield %next : !Vector
  }
  case %at_a, %at_b {
    %y = sparse_tensor.extract_value %b at %at_b : !Vector, !sparse_tensor.iterator<#Vector, lvls = 0>
    %next = tensor.insert %y into %out[%i] : !Vector
    sparse_tensor.yield %next : !Vector
  }
  %result = sparse_tensor.load %filled hasInserts : !Vector
  return %result : !Vector
}

// Prints each row that has entries, with its sum.
func.func private @sum_rows(%a: tensor<2x3xi32, #COO>) {
  %zero = arith.constant 0 : i32
  %rows = sparse_tensor.extract_iteration_space %a lvls = 0 : tensor<2x3xi32, #COO> -> !sparse_tensor.iter_space<#COO, lvls = 0>
  sparse_tensor.iterate %row in %rows at(%i) : !sparse_tensor.iter_space<#COO, lvls = 0> {
    %columns = sparse_tensor.extract_iteration_space %a at %row lvls = 1
        : tensor<2x3xi32, #COO>, !sparse_tensor.iterator<#COO, lvls = 0> -> !sparse_tensor.iter_space<#COO, lvls = 1>
    %sum = sparse_tensor.iterate %column in %columns iter_args(%so_far = %zero) : !sparse_tensor.iter_space<#COO, lvls = 1> -> i32 {
      %x = sparse_tensor.extract_value %a at %column : tensor<2x3xi32, #COO>, !sparse_tensor.iterator<#COO, lvls = 1>
      %next = arith.addi %so_far, %x : i32
      sparse_tensor.yield %next : i32
    }
    vector.print %i : index punctuation <comma>
    vector.print %sum : i32
  }
  return
}

// Each row gets its number plus 5, in the columns 2 and 0.
func.func private @fill_by_rows() -> !Matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  %empty = tensor.empty() : !Matrix
  %filled = scf.for %i = %c0 to %c2 step %c1 iter_args(%m = %empty) -> !Matrix {
    %values, %is_filled, %added, %count = sparse_tensor.expand %m : !Matrix to memref<?xi32>, memref<?xi1>, memref<?xindex>
    %row = arith.index_cast %i : index to i32
    %term = arith.addi %row, %five : i32
    %old = memref.load %values[%c2] : memref<?xi32>
    %sum = arith.addi %old, %term : i32
    memref.store %sum, %values[%c2] : memref<?xi32>
    memref.store %sum, %values[%c0] : memref<?xi32>
    memref.store %c2, %added[%count] : memref<?xindex>
    memref.store %c0, %added[%c1] : memref<?xindex>
    %next = sparse_tensor.compress %values, %is_filled, %added, %c2 into %m[%i] : memref<?xi32>, memref<?xi1>, memref<?xindex>, !Matrix
    scf.yield %next : !Matrix
  }
  // An op that reads the tensor before its sparse_tensor.load sees the insertions too.
  %last = tensor.extract %filled[%c1, %c2] : !Matrix
  vector.print %last : i32
  %result = sparse_tensor.load %filled hasInserts : !Matrix
  return %result : !Matrix
}

func.func private @clear_first(%a: !Matrix) -> !Matrix {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %values = sparse_tensor.values %a : !Matrix to memref<?xi32>
  memref.store %zero, %values[%c0] : memref<?xi32>
  %result = sparse_tensor.load %a : !Matrix
  return %result : !Matrix
}

func.func private @buffers() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %small = memref.alloc(%c1) : memref<?xi32>
  %larger, %two = sparse_tensor.push_back %c0, %small, %seven, %c2 : index, memref<?xi32>, i32, index
  %largest, %three = sparse_tensor.push_back %two, %larger, %one : index, memref<?xi32>, i32
  sparse_tensor.sort heap_sort %three, %largest {perm_map = affine_map<(i) -> (i)>} : memref<?xi32>
  %sorted = vector.transfer_read %largest[%c0], %one : memref<?xi32>, vector<3xi32>
  vector.print %sorted : vector<3xi32>
  memref.dealloc %largest : memref<?xi32>

  // The two levels have one array of coordinates.
  %zeros = sparse_tensor.storage_specifier.init : !sparse_tensor.storage_specifier<#Pairs>
  %sizes = sparse_tensor.storage_specifier.set %zeros crd_mem_sz at 0 with %three : !sparse_tensor.storage_specifier<#Pairs>
  %set = sparse_tensor.storage_specifier.get %sizes crd_mem_sz at 1 : !sparse_tensor.storage_specifier<#Pairs>
  %unset = sparse_tensor.storage_specifier.get %sizes val_mem_sz : !sparse_tensor.storage_specifier<#Pairs>
  vector.print %set : index punctuation <comma>
  vector.print %unset : index
  return
}

func.func @main() {
  %a = arith.constant dense<[1, 0, 2, 0, 0, 3]> : !Vector
  %b = arith.constant sparse<[[2], [3]], [20, 30]> : !Vector
  %merged = call @merge(%a, %b) : (!Vector, !Vector) -> !Vector
  sparse_tensor.print %merged : !Vector

  %m = call @fill_by_rows() : () -> !Matrix
  %cleared = call @clear_first(%m) : (!Matrix) -> !Matrix
  sparse_tensor.print %cleared : !Matrix
  %coo = sparse_tensor.convert %m : !Matrix to tensor<2x3xi32, #COO>
  call @sum_rows(%coo) : (tensor<2x3xi32, #COO>) -> ()
  call @buffers() : () -> ()
  return
}
