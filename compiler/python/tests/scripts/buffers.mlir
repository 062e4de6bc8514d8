module {
  memref.global "private" constant @table : memref<4x6xf32> = dense<[[0.000000e+00, 1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00], [6.000000e+00, 7.000000e+00, 8.000000e+00, 9.000000e+00, 1.000000e+01, 1.100000e+01], [1.200000e+01, 1.300000e+01, 1.400000e+01, 1.500000e+01, 1.600000e+01, 1.700000e+01], [1.800000e+01, 1.900000e+01, 2.000000e+01, 2.100000e+01, 2.200000e+01, 2.300000e+01]]>
  func.func @views(%arg0: index) -> (f32, index, index) {
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @table : memref<4x6xf32>
    %subview = memref.subview %0[1, 2] [2, 2] [1, 2] : memref<4x6xf32> to memref<2x2xf32, strided<[6, 2], offset: 8>>
    %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
    %1 = memref.load %subview[%c0, %c0] : memref<2x2xf32, strided<[6, 2], offset: 8>>
    memref.store %1, %alloc[%c0] : memref<?xf32>
    %cst = arith.constant 1.000000e+00 : f32
    %2 = memref.atomic_rmw addf %cst, %alloc[%c0] : (f32, memref<?xf32>) -> f32
    %alloca = memref.alloca() : memref<4x6xf32>
    memref.copy %0, %alloca : memref<4x6xf32> to memref<4x6xf32>
    %cast = memref.cast %0 : memref<4x6xf32> to memref<?x6xf32, strided<[?, 1], offset: ?>>
    %dim = memref.dim %cast, %c0 : memref<?x6xf32, strided<[?, 1], offset: ?>>
    %cast_0 = memref.cast %alloc : memref<?xf32> to memref<*xf32>
    %3 = memref.rank %cast_0 : memref<*xf32>
    memref.dealloc %alloc : memref<?xf32>
    return %2, %dim, %3 : f32, index, index
  }
}
