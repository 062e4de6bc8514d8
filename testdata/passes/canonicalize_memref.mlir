// irc: --passes=canonicalize
memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]>

func.func @shapes(%m: memref<4x?xf32>) -> (index, index, memref<4x?xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %m, %c0 : memref<4x?xf32>
  %rank = memref.rank %m : memref<4x?xf32>
  %same = memref.cast %m : memref<4x?xf32> to memref<4x?xf32>
  return %rows, %rank, %same : index, index, memref<4x?xf32>
}

func.func @constant_element() -> i32 {
  %c2 = arith.constant 2 : index
  %primes = memref.get_global @primes : memref<3xi32>
  %five = memref.load %primes[%c2] : memref<3xi32>
  return %five : i32
}

func.func @never_read(%x: f32, %i: index) {
  %m = memref.alloc() : memref<100xf32>
  memref.store %x, %m[%i] : memref<100xf32>
  memref.dealloc %m : memref<100xf32>
  return
}

func.func @copy_to_itself(%m: memref<4xf32>) {
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  return
}
