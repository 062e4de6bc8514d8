// Tensors that stand for memrefs. No optimisation may let one show a later write, or lose one of its own.
!row = tensor<4xi32>
!half = tensor<2xi32>

func.func private @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func private @show_tensor(%t: !row) {
  %m = bufferization.to_buffer %t read_only : !row to memref<4xi32>
  call @show(%m) : (memref<4xi32>) -> ()
  return
}

func.func private @filled(%x: i32) -> memref<4xi32> {
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  return %m : memref<4xi32>
}

// The copy folds to the tensor itself.
func.func @copy_outlives_refill() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = call @filled(%one) : (i32) -> memref<4xi32>
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to !row
  %e = tensor.empty() : !row
  %copy = tensor.insert_slice %t into %e[0][4][1] : !row into !row
  linalg.fill ins(%two : i32) outs(%m : memref<4xi32>)
  call @show_tensor(%copy) : (!row) -> ()
  memref.dealloc %m : memref<4xi32>
  return
}

// The copy is fused into an op whose body writes the memref.
func.func @copy_fused_into_writer() {
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = call @filled(%one) : (i32) -> memref<4xi32>
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to !row
  %e = tensor.empty() : !row
  %copy = linalg.copy ins(%t : !row) outs(%e : !row) -> !row
  %u = linalg.map ins(%copy : !row) outs(%e : !row) (%a: i32, %o: i32) {
    memref.store %two, %m[%c3] : memref<4xi32>
    linalg.yield %a : i32
  }
  call @show_tensor(%u) : (!row) -> ()
  memref.dealloc %m : memref<4xi32>
  return
}

// The fold is in the callee, and so is the write.
func.func private @copy_then_refill(%t: !row, %m: memref<4xi32>) {
  %two = arith.constant 2 : i32
  %e = tensor.empty() : !row
  %copy = tensor.insert_slice %t into %e[0][4][1] : !row into !row
  linalg.fill ins(%two : i32) outs(%m : memref<4xi32>)
  call @show_tensor(%copy) : (!row) -> ()
  return
}

// A tensor that is used after a write shows it, as in MLIR.
func.func @written_while_borrowed() {
  %one = arith.constant 1 : i32
  %m = call @filled(%one) : (i32) -> memref<4xi32>
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to !row
  call @copy_then_refill(%t, %m) : (!row, memref<4xi32>) -> ()
  call @show_tensor(%t) : (!row) -> ()
  memref.dealloc %m : memref<4xi32>
  return
}

func.func private @put(%x: !half, %into: !half) {
  %unused = bufferization.materialize_in_destination %x in %into : (!half, !half) -> !half
  return
}

func.func @materialize_in_parts() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[7, 8]> : !half
  %y = arith.constant dense<[5, 6]> : !half
  %m = call @filled(%zero) : (i32) -> memref<4xi32>

  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !row
  %left = tensor.extract_slice %t[0][2][1] : !row to !half
  %unused = bufferization.materialize_in_destination %x in %left : (!half, !half) -> !half
  %right = tensor.extract_slice %t[2][2][1] : !row to !half
  call @put(%y, %right) : (!half, !half) -> ()
  call @show(%m) : (memref<4xi32>) -> ()

  %again = bufferization.to_tensor %m restrict writable : memref<4xi32> to !row
  %last = scf.for %i = %c0 to %c4 step %c2 iter_args(%all = %again) -> !row {
    %part = tensor.extract_slice %all[%i][2][1] : !row to !half
    %new = bufferization.materialize_in_destination %y in %part : (!half, !half) -> !half
    %next = tensor.insert_slice %new into %all[%i][2][1] : !half into !row
    scf.yield %next : !row
  }
  call @show(%m) : (memref<4xi32>) -> ()
  memref.dealloc %m : memref<4xi32>
  return
}

// The left half moves right by one, onto itself.
func.func @overlapping_copy() {
  %zero = arith.constant 0 : i32
  %start = arith.constant dense<[1, 2, 3, 4]> : !row
  %m = call @filled(%zero) : (i32) -> memref<4xi32>
  bufferization.materialize_in_destination %start in writable %m : (!row, memref<4xi32>) -> ()
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !row
  %from = tensor.extract_slice %t[0][3][1] : !row to tensor<3xi32>
  %to = tensor.extract_slice %t[1][3][1] : !row to tensor<3xi32>
  %unused = bufferization.materialize_in_destination %from in %to : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  call @show(%m) : (memref<4xi32>) -> ()
  memref.dealloc %m : memref<4xi32>
  return
}

func.func @main() {
  call @copy_outlives_refill() : () -> ()
  call @copy_fused_into_writer() : () -> ()
  call @written_while_borrowed() : () -> ()
  call @materialize_in_parts() : () -> ()
  call @overlapping_copy() : () -> ()
  return
}
