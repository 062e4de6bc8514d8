// What a check reports. The host catches each failure.
// cc: -DIRC_FAIL=catch_failure
func.func @equal(%got: i32) {
  %scalar = tensor.from_elements %got : tensor<i32>
  %all = stablehlo.broadcast %scalar, sizes = [2, 2] : (tensor<i32>) -> tensor<2x2xi32>
  check.expect_eq_const %all, dense<[[-7, -7], [8, -7]]> : tensor<2x2xi32>
  return
}

func.func @is_near(%x: f64, %y: f64) {
  %lhs = tensor.from_elements %x : tensor<f64>
  %rhs = tensor.from_elements %y : tensor<f64>
  check.expect_almost_eq %lhs, %rhs, tolerance = 0.25 : tensor<f64>
  return
}

func.func @within_ulps(%x: f32, %y: f32) {
  %lhs = tensor.from_elements %x : tensor<f32>
  %rhs = tensor.from_elements %y : tensor<f32>
  stablehlo.custom_call @check.expect_close(%lhs, %rhs) : (tensor<f32>, tensor<f32>) -> ()
  return
}
