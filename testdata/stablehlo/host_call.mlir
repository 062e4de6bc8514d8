// A custom call that irc does not know is the host's to define, once for all shapes.
func.func @main() {
  %pair = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %triple = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %x = stablehlo.custom_call @"my.sum"(%pair) {backend_config = {fast = true}, api_version = 4 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  %y = stablehlo.custom_call @"my.sum"(%triple) : (tensor<3xf32>) -> tensor<1xf32>
  check.expect_eq_const %x, dense<3.0> : tensor<1xf32>
  check.expect_eq_const %y, dense<6.0> : tensor<1xf32>
  return
}
