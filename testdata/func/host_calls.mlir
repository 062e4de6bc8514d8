// Both directions of MLIR's calling convention, with the host in host_calls.c.

func.func private @host_scale(memref<?xi32>, i32) -> memref<?xi32> attributes {llvm.emit_c_interface}
func.func private @host_negate(i8) -> i8
memref.global @shared : memref<2xi64> = dense<[7, -8]>
memref.global @from_host : memref<1xf64>

func.func @several(%x: i32, %flag: i1, %z: complex<f32>) -> (i32, complex<f32>, i1, f64) {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %narrow = arith.trunci %x : i32 to i8
  %negated = func.call @host_negate(%narrow) : (i8) -> i8
  %wide = arith.extsi %negated : i8 to i32
  %square = complex.mul %z, %z : complex<f32>
  %not = arith.xori %flag, %true : i1
  %global = memref.get_global @from_host : memref<1xf64>
  %value = memref.load %global[%c0] : memref<1xf64>
  return %wide, %square, %not, %value : i32, complex<f32>, i1, f64
}

func.func @through_host(%m: memref<?xi32>) -> memref<*xi32> {
  %three = arith.constant 3 : i32
  %scaled = func.call @host_scale(%m, %three) : (memref<?xi32>, i32) -> memref<?xi32>
  %unranked = memref.cast %scaled : memref<?xi32> to memref<*xi32>
  return %unranked : memref<*xi32>
}

func.func @last_size(%m: memref<*xi32>) -> index {
  %c1 = arith.constant 1 : index
  %rank = memref.rank %m : memref<*xi32>
  %last = arith.subi %rank, %c1 : index
  %size = memref.dim %m, %last : memref<*xi32>
  return %size : index
}

func.func @twice(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = func.call_indirect %f(%x) : (i32) -> i32
  %1 = func.call_indirect %f(%0) : (i32) -> i32
  return %1 : i32
}

// The arguments may overlap, so the second load must see the store.
func.func @overlapping(%a: memref<1xi32>, %b: memref<1xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %before = memref.load %a[%c0] : memref<1xi32>
  %doubled = arith.addi %before, %before : i32
  memref.store %doubled, %b[%c0] : memref<1xi32>
  %after = memref.load %a[%c0] : memref<1xi32>
  return %after : i32
}
