// cc: -fopenmp
// Parallel loops give the same results on any number of threads: reductions, atomics and private stack buffers.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = arith.constant 20000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %half = arith.constant 0.5 : f32
  %sum = scf.parallel (%i, %j) = (%c1, %c0) to (%n, %c3) step (%c3, %c1) init (%one) -> i64 {
    %0 = arith.index_cast %i : index to i64
    scf.reduce(%0 : i64) {
    ^bb0(%a: i64, %b: i64):
      %1 = arith.addi %a, %b : i64
      scf.reduce.return %1 : i64
    }
  }
  vector.print %sum : i64

  %counts = memref.get_global @counts : memref<2xi64>
  %total = memref.get_global @total : memref<f32>
  scf.forall (%i) in (%n) {
    %size = arith.addi %i, %c1 : index
    %own = memref.alloca(%size) : memref<?xi64>
    %0 = arith.index_cast %i : index to i64
    memref.store %0, %own[%i] : memref<?xi64>
    %1 = memref.atomic_rmw addi %one, %counts[%c0] : (i64, memref<2xi64>) -> i64
    %2 = memref.load %own[%i] : memref<?xi64>
    %3 = memref.atomic_rmw maxs %2, %counts[%c1] : (i64, memref<2xi64>) -> i64
    %4 = memref.generic_atomic_rmw %total[] : memref<f32> {
    ^bb0(%old: f32):
      %new = arith.addf %old, %half : f32
      memref.atomic_yield %new : f32
    }
  }
  %count = memref.load %counts[%c0] : memref<2xi64>
  %largest = memref.load %counts[%c1] : memref<2xi64>
  %halves = memref.load %total[] : memref<f32>
  vector.print %count : i64
  vector.print %largest : i64
  vector.print %halves : f32

  %bits, %product = affine.parallel (%i) = (2) to (6) reduce ("ori", "mulf") -> (i64, f32) {
    %0 = arith.index_cast %i : index to i64
    affine.yield %0, %half : i64, f32
  }
  vector.print %bits : i64
  vector.print %product : f32
  return
}

memref.global "private" @counts : memref<2xi64> = dense<0>
memref.global "private" @total : memref<f32> = dense<0.0>
