// Buffers that change hands. The leak sanitizer checks that each is freed, and only once.
// cc: -fsanitize=address
func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// Sets elements n - 1 down to 0 to their positions.
func.func private @count(%t: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %is_done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %is_done -> tensor<4xi32> {
    scf.yield %t : tensor<4xi32>
  } else {
    %i = arith.subi %n, %c1 : index
    %x = arith.index_cast %i : index to i32
    %u = tensor.insert %x into %t[%i] : tensor<4xi32>
    %v = func.call @count(%u, %i) : (tensor<4xi32>, index) -> tensor<4xi32>
    scf.yield %v : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func private @twice(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  return %t, %t : tensor<4xi32>, tensor<4xi32>
}

func.func @bump(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %x = arith.constant 50 : i32
  %u = tensor.insert %x into %t[%c0] : tensor<4xi32>
  return %u : tensor<4xi32>
}

func.func private @any_rank(%t: tensor<*xi32>) -> tensor<*xi32> {
  return %t : tensor<*xi32>
}

// Swaps the two n times, through blocks, and drops one.
func.func private @swapped(%a: tensor<4xi32>, %b: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^head(%a, %b, %n : tensor<4xi32>, tensor<4xi32>, index)
^head(%x: tensor<4xi32>, %y: tensor<4xi32>, %left: index):
  %goes_on = arith.cmpi ne, %left, %c0 : index
  %next = arith.subi %left, %c1 : index
  cf.cond_br %goes_on, ^head(%y, %x, %next : tensor<4xi32>, tensor<4xi32>, index), ^done
^done:
  return %x : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %nines = arith.constant dense<9> : tensor<4xi32>
  %counted = func.call @count(%nines, %c3) : (tensor<4xi32>, index) -> tensor<4xi32>
  func.call @show(%counted) : (tensor<4xi32>) -> ()
  func.call @show(%nines) : (tensor<4xi32>) -> ()

  %first, %second = func.call @twice(%counted) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %bump = func.constant @bump : (tensor<4xi32>) -> tensor<4xi32>
  %bumped = func.call_indirect %bump(%first) : (tensor<4xi32>) -> tensor<4xi32>
  func.call @show(%first) : (tensor<4xi32>) -> ()
  %again = func.call @bump(%first) : (tensor<4xi32>) -> tensor<4xi32>
  func.call @show(%second) : (tensor<4xi32>) -> ()

  %unranked = tensor.cast %again : tensor<4xi32> to tensor<*xi32>
  %same = func.call @any_rank(%unranked) : (tensor<*xi32>) -> tensor<*xi32>
  %ranked = tensor.cast %same : tensor<*xi32> to tensor<4xi32>
  func.call @show(%ranked) : (tensor<4xi32>) -> ()
  %last = func.call @swapped(%again, %nines, %c3) : (tensor<4xi32>, tensor<4xi32>, index) -> tensor<4xi32>
  func.call @show(%last) : (tensor<4xi32>) -> ()

  // A memref that is only read keeps its buffer alive. One that the program frees is the program's.
  %lent = bufferization.to_buffer %bumped read_only : tensor<4xi32> to memref<4xi32>
  %element = memref.load %lent[%c0] : memref<4xi32>
  vector.print %element : i32
  %given = bufferization.to_buffer %second : tensor<4xi32> to memref<4xi32>
  memref.dealloc %given : memref<4xi32>
  func.call @show(%second) : (tensor<4xi32>) -> ()

  // So does a tensor that is made from it.
  %buffer = bufferization.to_buffer %last : tensor<4xi32> to memref<4xi32>
  memref.store %element, %buffer[%c3] : memref<4xi32>
  %back = bufferization.to_tensor %buffer restrict writable : memref<4xi32> to tensor<4xi32>
  %raised = func.call @bump(%back) : (tensor<4xi32>) -> tensor<4xi32>
  func.call @show(%raised) : (tensor<4xi32>) -> ()

  // A slice keeps what it held when the tensor is updated.
  %pair = tensor.extract_slice %second[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %changed = tensor.insert %element into %second[%c3] : tensor<4xi32>
  %moved = tensor.insert_slice %pair into %changed[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  func.call @show(%moved) : (tensor<4xi32>) -> ()

  // What is materialised reaches the memref, though nothing uses the result.
  %own = memref.alloca() : memref<4xi32>
  %target = bufferization.to_tensor %own restrict writable : memref<4xi32> to tensor<4xi32>
  %unused = bufferization.materialize_in_destination %moved in %target : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %arrived = memref.load %own[%c0] : memref<4xi32>
  vector.print %arrived : i32
  return
}
