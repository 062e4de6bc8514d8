#map = affine_map<()[s0] -> (s0 ceildiv 2, 8)>
#map1 = affine_map<(d0, d1)[s0] -> ((d0 * 4 + d1 - 3) floordiv 2 + s0 mod 5)>
module {
  func.func @transpose_sum(%arg0: memref<8x8xf64>, %arg1: index) -> f64 {
    %cst = arith.constant 0.000000e+00 : f64
    %0 = affine.for %arg2 = 0 to min #map()[%arg1] step 2 iter_args(%arg3 = %cst) -> (f64) {
      affine.for %arg4 = 1 to 8 {
        %1 = affine.load %arg0[%arg4, %arg2] : memref<8x8xf64>
        affine.store %1, %arg0[%arg2, %arg4] : memref<8x8xf64>
        %2 = affine.apply #map1(%arg2, %arg4)[%arg1]
      }
      affine.yield %arg3 : f64
    }
    return %0 : f64
  }
}
