module {
  func.func @mixed(%arg0: f32, %arg1: i32) -> (f64, i64) {
    %cst = arith.constant 5.000000e-01 : f32
    %cst_0 = arith.constant 1.000000e-01 : f32
    %0 = arith.mulf %arg0, %cst fastmath<nnan,ninf> : f32
    %1 = math.exp %0 : f32
    %2 = math.absf %arg0 : f32
    %3 = math.fma %1, %2, %cst_0 : f32
    %4 = arith.cmpf olt, %3, %arg0 : f32
    %5 = arith.sitofp %arg1 : i32 to f32
    %6 = arith.select %4, %3, %5 : f32
    %c-7_i32 = arith.constant -7 : i32
    %7 = arith.addi %arg1, %c-7_i32 overflow<nsw> : i32
    %low, %high = arith.mulsi_extended %7, %arg1 : i32
    %8 = arith.cmpi uge, %low, %high : i32
    %9 = complex.create %6, %arg0 : complex<f32>
    %10 = complex.mul %9, %9 : complex<f32>
    %11 = complex.abs %10 : complex<f32>
    %12 = arith.extf %11 : f32 to f64
    %13 = arith.extui %8 : i1 to i64
    return %12, %13 : f64, i64
  }
}
