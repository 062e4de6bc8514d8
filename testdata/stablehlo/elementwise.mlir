// What the specification leaves open, and the edges of each type. Every check must hold.
func.func private @division() {
  %x = stablehlo.constant dense<[[7, -7, -128, 5, -128]]> : tensor<1x5xi8>
  %y = stablehlo.constant dense<[[-2, 2, -1, 0, 0]]> : tensor<1x5xi8>
  %q = stablehlo.divide %x, %y : tensor<1x5xi8>
  check.expect_eq_const %q, dense<[[-3, -3, -128, -1, -1]]> : tensor<1x5xi8>
  %r = stablehlo.remainder %x, %y : tensor<1x5xi8>
  check.expect_eq_const %r, dense<[[1, -1, 0, 5, -128]]> : tensor<1x5xi8>

  %least = stablehlo.constant dense<[[-9223372036854775808, 9]]> : tensor<1x2xi64>
  %by = stablehlo.constant dense<[[-1, 0]]> : tensor<1x2xi64>
  %wrapped = stablehlo.divide %least, %by : tensor<1x2xi64>
  check.expect_eq_const %wrapped, dense<[[-9223372036854775808, -1]]> : tensor<1x2xi64>

  %u = stablehlo.constant dense<[[4000000000, 3]]> : tensor<1x2xui32>
  %v = stablehlo.constant dense<[[3, 0]]> : tensor<1x2xui32>
  %uq = stablehlo.divide %u, %v : tensor<1x2xui32>
  check.expect_eq_const %uq, dense<[[1333333333, 4294967295]]> : tensor<1x2xui32>
  %ur = stablehlo.remainder %u, %v : tensor<1x2xui32>
  check.expect_eq_const %ur, dense<[[1, 3]]> : tensor<1x2xui32>
  return
}

func.func private @powers() {
  %x = stablehlo.constant dense<[[2, -1, 1, 0, 0, 3]]> : tensor<1x6xi32>
  %y = stablehlo.constant dense<[[-1, -3, -5, 0, -2, 21]]> : tensor<1x6xi32>
  %p = stablehlo.power %x, %y : tensor<1x6xi32>
  check.expect_eq_const %p, dense<[[0, -1, 1, 1, 0, 1870418611]]> : tensor<1x6xi32>

  %u = stablehlo.constant dense<[[3, 2, 255, 0]]> : tensor<1x4xui8>
  %v = stablehlo.constant dense<[[130, 128, 255, 0]]> : tensor<1x4xui8>
  %up = stablehlo.power %u, %v : tensor<1x4xui8>
  check.expect_eq_const %up, dense<[[9, 0, 255, 1]]> : tensor<1x4xui8>
  return
}

func.func private @bits() {
  %x = stablehlo.constant dense<[[-8, -8, -8, 5]]> : tensor<1x4xi32>
  %n = stablehlo.constant dense<[[1, 32, -1, 100]]> : tensor<1x4xi32>
  %left = stablehlo.shift_left %x, %n : tensor<1x4xi32>
  check.expect_eq_const %left, dense<[[-16, 0, 0, 0]]> : tensor<1x4xi32>
  %logical = stablehlo.shift_right_logical %x, %n : tensor<1x4xi32>
  check.expect_eq_const %logical, dense<[[2147483644, 0, 0, 0]]> : tensor<1x4xi32>
  %arithmetic = stablehlo.shift_right_arithmetic %x, %n : tensor<1x4xi32>
  check.expect_eq_const %arithmetic, dense<[[-4, -1, -1, 0]]> : tensor<1x4xi32>

  %u = stablehlo.constant dense<[[12, 0]]> : tensor<1x2xui4>
  %one = stablehlo.constant dense<1> : tensor<1x2xui4>
  %filled = stablehlo.shift_right_arithmetic %u, %one : tensor<1x2xui4>
  check.expect_eq_const %filled, dense<[[14, 0]]> : tensor<1x2xui4>
  %zeros = stablehlo.count_leading_zeros %u : tensor<1x2xui4>
  check.expect_eq_const %zeros, dense<[[0, 4]]> : tensor<1x2xui4>
  %ones = stablehlo.popcnt %u : tensor<1x2xui4>
  check.expect_eq_const %ones, dense<[[2, 0]]> : tensor<1x2xui4>

  // Hexadecimal i1 elements, a byte for each and then eight to a byte.
  %bytes = stablehlo.constant dense<"0x010001000000000001"> : tensor<9xi1>
  check.expect_eq_const %bytes, dense<"0x0501"> : tensor<9xi1>
  %sum = stablehlo.add %bytes, %bytes : tensor<9xi1>
  check.expect_eq_const %sum, dense<[true, false, true, false, false, false, false, false, true]> : tensor<9xi1>
  return
}

func.func private @conversions() {
  %x = stablehlo.constant dense<[-1.9, 1.9, 3.0e9, -3.0e9, 0x7FC00000, 0x7F800000]> : tensor<6xf32>
  %i = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xi32>
  check.expect_eq_const %i, dense<[-1, 1, 2147483647, -2147483648, 0, 2147483647]> : tensor<6xi32>
  %u = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xui64>
  check.expect_eq_const %u, dense<[0, 1, 3000000000, 0, 0, 18446744073709551615]> : tensor<6xui64>
  %small = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xi4>
  check.expect_eq_const %small, dense<[-1, 1, 7, -8, 0, 7]> : tensor<6xi4>

  %z = stablehlo.constant dense<[(0.0, 1.0), (-2.5, 0.0)]> : tensor<2xcomplex<f64>>
  %truth = stablehlo.convert %z : (tensor<2xcomplex<f64>>) -> tensor<2xi1>
  check.expect_eq_const %truth, dense<[false, true]> : tensor<2xi1>
  %back = stablehlo.convert %truth : (tensor<2xi1>) -> tensor<2xcomplex<f32>>
  check.expect_eq_const %back, dense<[(0.0, 0.0), (1.0, 0.0)]> : tensor<2xcomplex<f32>>

  %words = stablehlo.constant dense<[0x04030201, 0x08070605]> : tensor<2xui32>
  %bytes = stablehlo.bitcast_convert %words : (tensor<2xui32>) -> tensor<2x4xi8>
  check.expect_eq_const %bytes, dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi8>
  %floats = stablehlo.bitcast_convert %bytes : (tensor<2x4xi8>) -> tensor<2xf32>
  check.expect_eq_const %floats, dense<[0x04030201, 0x08070605]> : tensor<2xf32>

  %fine = stablehlo.constant dense<[1.125, 1.375, 15.5, 0.1, -1.0e10]> : tensor<5xf32>
  %coarse = stablehlo.reduce_precision %fine, format = e3m2 : tensor<5xf32>
  check.expect_eq_const %coarse, dense<[1.0, 1.5, 0x7F800000, 0.0, 0xFF800000]> : tensor<5xf32>
  return
}

func.func private @order() {
  %x = stablehlo.constant dense<[0xFFC00000, -0.0, 0x7F800000, 0x7FC00000]> : tensor<4xf32>
  %y = stablehlo.constant dense<[0xFF800000, 0.0, 0x7FC00000, 0x7FC00000]> : tensor<4xf32>
  %total = stablehlo.compare LT, %x, %y, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  check.expect_eq_const %total, dense<[true, true, true, false]> : tensor<4xi1>
  %partial = stablehlo.compare GE, %x, %y, FLOAT : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  check.expect_eq_const %partial, dense<[false, true, false, false]> : tensor<4xi1>

  %z = stablehlo.constant dense<[(1.0, 5.0), (1.0, -1.0)]> : tensor<2xcomplex<f32>>
  %w = stablehlo.constant dense<[(2.0, 0.0), (1.0, -2.0)]> : tensor<2xcomplex<f32>>
  %greater = stablehlo.maximum %z, %w : tensor<2xcomplex<f32>>
  check.expect_eq_const %greater, dense<[(2.0, 0.0), (1.0, -1.0)]> : tensor<2xcomplex<f32>>

  %low = stablehlo.constant dense<100> : tensor<ui8>
  %high = stablehlo.constant dense<200> : tensor<ui8>
  %values = stablehlo.constant dense<[[0, 150, 255]]> : tensor<1x3xui8>
  %limited = stablehlo.clamp %low, %values, %high : (tensor<ui8>, tensor<1x3xui8>, tensor<ui8>) -> tensor<1x3xui8>
  %no = stablehlo.constant dense<false> : tensor<i1>
  %chosen = stablehlo.select %no, %values, %limited : tensor<i1>, tensor<1x3xui8>
  check.expect_eq_const %chosen, dense<[[100, 150, 200]]> : tensor<1x3xui8>
  return
}

func.func private @functions() {
  %x = stablehlo.constant dense<[-2.5, 0.0, 8.0]> : tensor<3xbf16>
  %logistic = stablehlo.logistic %x : tensor<3xbf16>
  check.expect_almost_eq_const %logistic, dense<[0.07568, 0.5, 1.0]> : tensor<3xbf16>
  %sign = stablehlo.sign %x : tensor<3xbf16>
  check.expect_eq_const %sign, dense<[-1.0, 0.0, 1.0]> : tensor<3xbf16>
  %away = stablehlo.round_nearest_afz %x : tensor<3xbf16>
  %even = stablehlo.round_nearest_even %x : tensor<3xbf16>
  %apart = stablehlo.subtract %even, %away : tensor<3xbf16>
  check.expect_eq_const %apart, dense<[1.0, 0.0, 0.0]> : tensor<3xbf16>

  %re = stablehlo.constant dense<[-8.0, 0.0]> : tensor<2xf64>
  %im = stablehlo.constant dense<[0.0, 27.0]> : tensor<2xf64>
  %z = stablehlo.complex %re, %im : tensor<2xcomplex<f64>>
  %root = stablehlo.cbrt %z : tensor<2xcomplex<f64>>
  %expected = stablehlo.constant dense<[(1.0, 1.7320508075688772), (2.598076211353316, 1.5)]> : tensor<2xcomplex<f64>>
  check.expect_close %root, %expected, max_ulp_difference = 4 : tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>
  %length = stablehlo.abs %z : (tensor<2xcomplex<f64>>) -> tensor<2xf64>
  check.expect_eq_const %length, dense<[8.0, 27.0]> : tensor<2xf64>

  // The first has a length that overflows, and the second one that rounds to 1.
  %edges = stablehlo.constant dense<[(1.5e308, 1.5e308), (1.0, 1.0e-10)]> : tensor<2xcomplex<f64>>
  %logarithms = stablehlo.log %edges : tensor<2xcomplex<f64>>
  %exact = stablehlo.constant dense<[(709.9482473405542, 0.7853981633974483), (5.0e-21, 1.0e-10)]> : tensor<2xcomplex<f64>>
  check.expect_close %logarithms, %exact, max_ulp_difference = 2 : tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>
  return
}

func.func @main() {
  call @division() : () -> ()
  call @powers() : () -> ()
  call @bits() : () -> ()
  call @conversions() : () -> ()
  call @order() : () -> ()
  call @functions() : () -> ()
  vector.print str "every check held\n"
  return
}
