// while, index_switch and execute_region, with variables kept in stack buffers as front ends write them.

func.func @collatz_steps(%start: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %steps = memref.alloca() : memref<i32>
  memref.store %c0, %steps[] : memref<i32>
  %last = scf.while (%x = %start) : (i32) -> i32 {
    %more = arith.cmpi ne, %x, %c1 : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%x: i32):
    %odd = arith.trunci %x : i32 to i1
    %next = scf.if %odd -> i32 {
      %0 = memref.load %steps[] : memref<i32>
      %1 = arith.addi %0, %c1 : i32
      memref.store %1, %steps[] : memref<i32>
      %2 = arith.muli %x, %c3 : i32
      %3 = arith.addi %2, %c1 : i32
      scf.yield %3 : i32
    } else {
      %0 = arith.shrui %x, %c1 : i32
      scf.yield %0 : i32
    }
    scf.yield %next : i32
  }
  %result = memref.load %steps[] : memref<i32>
  return %result : i32
}

func.func @classify(%i: index) -> i32 {
  %r = scf.index_switch %i -> i32
  case 2 {
    %0 = arith.constant 20 : i32
    scf.yield %0 : i32
  }
  case 0 {
    %0 = scf.execute_region -> i32 {
      %flag = arith.index_cast %i : index to i32
      cf.switch %flag : i32, [default: ^other, 0: ^found(%flag : i32), 0: ^other]
    ^found(%value: i32):
      scf.yield %value : i32
    ^other:
      %1 = arith.constant 99 : i32
      scf.yield %1 : i32
    }
    scf.yield %0 : i32
  }
  default {
    %0 = arith.constant -1 : i32
    scf.yield %0 : i32
  }
  return %r : i32
}

// With no trips, the element is never touched, and need not exist.
func.func @accumulate(%m: memref<?xi32>, %at: index, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %trips step %c1 {
    %0 = memref.load %m[%at] : memref<?xi32>
    %1 = memref.load %m[%i] : memref<?xi32>
    %2 = arith.addi %0, %1 : i32
    memref.store %2, %m[%at] : memref<?xi32>
  }
  return
}

memref.global "private" @numbers : memref<3xi32> = dense<[1, 2, 4]>

func.func @main() {
  %c27 = arith.constant 27 : i32
  %steps = call @collatz_steps(%c27) : (i32) -> i32
  vector.print %steps : i32
  affine.for %i = 0 to 3 {
    %0 = func.call @classify(%i) : (index) -> i32
    vector.print %0 : i32
  }
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %far = arith.constant 100000000 : index
  %0 = memref.get_global @numbers : memref<3xi32>
  %m = memref.cast %0 : memref<3xi32> to memref<?xi32>
  call @accumulate(%m, %far, %c0) : (memref<?xi32>, index, index) -> ()
  call @accumulate(%m, %c1, %c3) : (memref<?xi32>, index, index) -> ()
  %1 = memref.load %m[%c1] : memref<?xi32>
  vector.print %1 : i32
  return
}
