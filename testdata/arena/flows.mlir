// irc: --arena
// Buffers that cross calls, loops and branches. Each result is checked by flows.c against the same sums in C.
!row = tensor<100xf32>

// Each element of the result reads two of the argument, so it cannot be computed in place.
func.func private @shift(%x: !row) -> !row attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %y = tensor.generate {
  ^bb0(%i: index):
    %next = arith.addi %i, %c1 : index
    %j = arith.remui %next, %c100 : index
    %a = tensor.extract %x[%i] : !row
    %b = tensor.extract %x[%j] : !row
    %sum = arith.addf %a, %b : f32
    tensor.yield %sum : f32
  } : !row
  return %y : !row
}

func.func @once(%x: !row) -> !row {
  %y = func.call @shift(%x) : (!row) -> !row
  return %y : !row
}

func.func @chain(%x: !row) -> !row {
  %a = func.call @shift(%x) : (!row) -> !row
  %b = func.call @shift(%a) : (!row) -> !row
  %c = func.call @shift(%b) : (!row) -> !row
  %d = func.call @once(%c) : (!row) -> !row
  %e = func.call @shift(%d) : (!row) -> !row
  return %e : !row
}

func.func @repeat(%x: !row, %n: index) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%state = %x) -> !row {
    %next = func.call @shift(%state) : (!row) -> !row
    scf.yield %next : !row
  }
  return %y : !row
}

// The last two states.
func.func @history(%x: !row, %n: index) -> (!row, !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^test(%c0, %x, %x : index, !row, !row)
^test(%i: index, %older: !row, %newer: !row):
  %goes_on = arith.cmpi ult, %i, %n : index
  cf.cond_br %goes_on, ^step, ^done
^step:
  %next = func.call @shift(%newer) : (!row) -> !row
  %after = arith.addi %i, %c1 : index
  cf.br ^test(%after, %newer, %next : index, !row, !row)
^done:
  return %older, %newer : !row, !row
}

func.func @choose(%x: !row, %twice: i1) -> (!row, f32) {
  %c0 = arith.constant 0 : index
  %a = func.call @shift(%x) : (!row) -> !row
  %y = scf.if %twice -> !row {
    %b = func.call @shift(%a) : (!row) -> !row
    scf.yield %b : !row
  } else {
    scf.yield %a : !row
  }
  %first = tensor.extract %a[%c0] : !row
  return %y, %first : !row, f32
}

// Each trip has a buffer of its own, whose size is dynamic but bounded. Threads must not share it.
func.func @tiles(%x: memref<100xf32>, %y: memref<100xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c100 = arith.constant 100 : index
  scf.parallel (%i) = (%c0) to (%c100) step (%c8) {
    %size = affine.min affine_map<(i) -> (8, 100 - i)>(%i)
    %from = memref.subview %x[%i] [%size] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>>
    %to = memref.subview %y[%i] [%size] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>>
    %tile = memref.alloc(%size) : memref<?xf32>
    memref.copy %from, %tile : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32>
    memref.copy %tile, %to : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    memref.dealloc %tile : memref<?xf32>
  }
  return
}
