// dot_general, dot and einsum.

func.func @batched_and_transposed() {
  %a = stablehlo.constant dense<[[[-1, 2], [-2, 5]], [[4, 7], [7, 9]], [[9, 8], [-3, -5]]]> : tensor<3x2x2xi32>
  %b = stablehlo.constant dense<[[[2, 0, 8], [6, 1, 3]], [[3, 8, -5], [2, 5, 1]]]> : tensor<2x2x3xi32>
  %r = stablehlo.dot_general %a, %b, batching_dims = [1] x [0], contracting_dims = [0] x [2],
      precision = [DEFAULT, HIGHEST] : (tensor<3x2x2xi32>, tensor<2x2x3xi32>) -> tensor<2x2x2xi32>
  check.expect_eq_const %r, dense<[[[70, 25], [68, 43]], [[65, 28], [112, 50]]]> : tensor<2x2x2xi32>
  return
}

func.func @wider_than_its_factors() {
  %a = stablehlo.constant dense<[-128, 127, 100]> : tensor<3xi8>
  %b = stablehlo.constant dense<[200, 255, 3]> : tensor<3xui8>
  %signed = stablehlo.dot %a, %a : (tensor<3xi8>, tensor<3xi8>) -> tensor<i32>
  check.expect_eq_const %signed, dense<42513> : tensor<i32>
  %unsigned = stablehlo.dot %b, %b : (tensor<3xui8>, tensor<3xui8>) -> tensor<i32>
  check.expect_eq_const %unsigned, dense<105034> : tensor<i32>
  return
}

// In bf16, a sum of ones would stop at 256.
func.func @narrow_floats_sum_in_f32() {
  %a = stablehlo.constant dense<1.0> : tensor<8x1024xbf16>
  %r = stablehlo.dot_general %a, %a, contracting_dims = [1] x [1]
      : (tensor<8x1024xbf16>, tensor<8x1024xbf16>) -> tensor<8x8xbf16>
  check.expect_eq_const %r, dense<1024.0> : tensor<8x8xbf16>
  return
}

func.func @algorithm_that_sums_in_f64() {
  %a = stablehlo.constant dense<[16777216.0, 1.0, -16777216.0]> : tensor<3xf32>
  %b = stablehlo.constant dense<1.0> : tensor<3xf32>
  %r = stablehlo.dot_general %a, %b, contracting_dims = [0] x [0],
      algorithm = <lhs_precision_type = f64, rhs_precision_type = f64, accumulation_type = f64, lhs_component_count = 1,
                   rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>
      : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  check.expect_eq_const %r, dense<1.0> : tensor<f32>
  return
}

func.func @booleans_and_complex_numbers() {
  %p = stablehlo.constant dense<[[true, true], [false, false]]> : tensor<2x2xi1>
  %q = stablehlo.constant dense<true> : tensor<2xi1>
  %any = stablehlo.dot %p, %q : (tensor<2x2xi1>, tensor<2xi1>) -> tensor<2xi1>
  check.expect_eq_const %any, dense<[true, false]> : tensor<2xi1>
  %z = stablehlo.constant dense<[(1.0, 2.0), (3.0, -1.0)]> : tensor<2xcomplex<f32>>
  %squares = stablehlo.dot %z, %z : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %squares, dense<(5.0, -2.0)> : tensor<complex<f32>>
  return
}

func.func @empty_sum() {
  %a = stablehlo.constant dense<> : tensor<2x0xf32>
  %b = stablehlo.constant dense<> : tensor<0x3xf32>
  %r = stablehlo.dot %a, %b : (tensor<2x0xf32>, tensor<0x3xf32>) -> tensor<2x3xf32>
  check.expect_eq_const %r, dense<0.0> : tensor<2x3xf32>
  return
}

func.func @einsums() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>
  %b = stablehlo.constant dense<[[5, 6], [7, 8]]> : tensor<2x2xi64>
  %transposed = stablehlo.einsum %a, %b, config = "ab,bc->ca" : (tensor<2x2xi64>, tensor<2x2xi64>) -> tensor<2x2xi64>
  check.expect_eq_const %transposed, dense<[[19, 43], [22, 50]]> : tensor<2x2xi64>
  %implied = stablehlo.einsum %a, %b, config = "zb, ba" : (tensor<2x2xi64>, tensor<2x2xi64>) -> tensor<2x2xi64>
  check.expect_eq_const %implied, dense<[[19, 43], [22, 50]]> : tensor<2x2xi64>
  %rows = stablehlo.einsum %a, %b, config = "...k,...k->..." : (tensor<2x2xi64>, tensor<2x2xi64>) -> tensor<2xi64>
  check.expect_eq_const %rows, dense<[17, 53]> : tensor<2xi64>
  %trace = stablehlo.unary_einsum %a, config = "aa->" : (tensor<2x2xi64>) -> tensor<i64>
  check.expect_eq_const %trace, dense<5> : tensor<i64>
  %columns = stablehlo.unary_einsum %a, config = "ab->b" : (tensor<2x2xi64>) -> tensor<2xi64>
  check.expect_eq_const %columns, dense<[4, 6]> : tensor<2xi64>
  return
}

func.func @main() {
  call @batched_and_transposed() : () -> ()
  call @wider_than_its_factors() : () -> ()
  call @narrow_floats_sum_in_f32() : () -> ()
  call @algorithm_that_sums_in_f64() : () -> ()
  call @booleans_and_complex_numbers() : () -> ()
  call @empty_sum() : () -> ()
  call @einsums() : () -> ()
  vector.print str "passed\n"
  return
}
