// stablehlo on quantised tensors.
!half = !quant.uniform<i8:f32, 0.5:-3>
!bytes = !quant.uniform<u8:f32, 0.25:128>
!narrow = !quant.uniform<i8<-4:4>:f32, 1.0>
!columns = !quant.uniform<i8:f32:1, {0.5, 2.0:1}>
!sum = !quant.uniform<i32:f32, 0.125>

func.func private @twice(%x: tensor<4x!half>) -> tensor<4x!bytes> {
  %sum = stablehlo.add %x, %x : (tensor<4x!half>, tensor<4x!half>) -> tensor<4x!bytes>
  return %sum : tensor<4x!bytes>
}

func.func @elementwise() {
  %floats = stablehlo.constant dense<[0.25, 0.75, -100.0, 10.0]> : tensor<4xf32>
  %x = stablehlo.uniform_quantize %floats : (tensor<4xf32>) -> tensor<4x!half>
  %stored = stablehlo.bitcast_convert %x : (tensor<4x!half>) -> tensor<4xi8>
  check.expect_eq_const %stored, dense<[-2, -2, -128, 17]> : tensor<4xi8>

  %doubled = func.call @twice(%x) : (tensor<4x!half>) -> tensor<4x!bytes>
  %expected = stablehlo.constant() <{value = dense<[132, 132, 0, 208]> : tensor<4xui8>}> : () -> tensor<4x!bytes>
  check.expect_eq %doubled, %expected : tensor<4x!bytes>

  %limited = stablehlo.uniform_quantize %doubled : (tensor<4x!bytes>) -> tensor<4x!narrow>
  %greater = stablehlo.compare GT, %limited, %x : (tensor<4x!narrow>, tensor<4x!half>) -> tensor<4xi1>
  %chosen = stablehlo.select %greater, %limited, %x : (tensor<4xi1>, tensor<4x!narrow>, tensor<4x!half>) -> tensor<4x!half>
  %back = stablehlo.uniform_dequantize %chosen : (tensor<4x!half>) -> tensor<4xf32>
  check.expect_eq_const %back, dense<[1.0, 1.0, -4.0, 10.0]> : tensor<4xf32>

  // The region sums at a scale of its own.
  %zero = "stablehlo.constant"() {value = dense<-3> : tensor<i8>} : () -> tensor<!half>
  %total = "stablehlo.reduce"(%x, %zero) ({
  ^bb0(%a: tensor<!sum>, %b: tensor<!sum>):
    %c = stablehlo.add %a, %b : tensor<!sum>
    stablehlo.return %c : tensor<!sum>
  }) {dimensions = array<i64: 0>} : (tensor<4x!half>, tensor<!half>) -> tensor<!sum>
  %number = stablehlo.uniform_dequantize %total : (tensor<!sum>) -> tensor<f32>
  check.expect_eq_const %number, dense<-51.5> : tensor<f32>
  return
}

func.func @products() {
  %floats = stablehlo.constant dense<[[1.0, -2.5]]> : tensor<1x2xf32>
  %x = stablehlo.uniform_quantize %floats : (tensor<1x2xf32>) -> tensor<1x2x!half>
  // These stand for [[1, 4], [-2, -2]].
  %weights = stablehlo.constant() <{value = dense<[[2, 3], [-4, 0]]> : tensor<2x2xi8>}> : () -> tensor<2x2x!columns>

  %hybrid = stablehlo.dot_general %floats, %weights, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2x!columns>) -> tensor<1x2xf32>
  check.expect_eq_const %hybrid, dense<[[6.0, 9.0]]> : tensor<1x2xf32>

  %exact = stablehlo.dot_general %x, %weights, contracting_dims = [1] x [0] : (tensor<1x2x!half>, tensor<2x2x!columns>) -> tensor<1x2x!sum>
  %steps = stablehlo.bitcast_convert %exact : (tensor<1x2x!sum>) -> tensor<1x2xi32>
  check.expect_eq_const %steps, dense<[[48, 72]]> : tensor<1x2xi32>

  // Here the scale differs among the terms of a sum.
  %mixed = stablehlo.dot_general %x, %weights, contracting_dims = [1] x [1] : (tensor<1x2x!half>, tensor<2x2x!columns>) -> tensor<1x2x!half>
  %numbers = stablehlo.uniform_dequantize %mixed : (tensor<1x2x!half>) -> tensor<1x2xf32>
  check.expect_eq_const %numbers, dense<[[-9.0, 3.0]]> : tensor<1x2xf32>

  %image = stablehlo.reshape %x : (tensor<1x2x!half>) -> tensor<1x1x2x!half>
  %kernel = stablehlo.reshape %weights : (tensor<2x2x!columns>) -> tensor<1x2x2x!quant.uniform<i8:f32:2, {0.5, 2.0:1}>>
  %padded = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]]}
    {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x1x2x!half>, tensor<1x2x2x!quant.uniform<i8:f32:2, {0.5, 2.0:1}>>) -> tensor<1x2x2x!bytes>
  %features = stablehlo.uniform_dequantize %padded : (tensor<1x2x2x!bytes>) -> tensor<1x2x2xf32>
  check.expect_eq_const %features, dense<[[[0.0, 0.0], [6.0, 9.0]]]> : tensor<1x2x2xf32>
  return
}

func.func @main() {
  func.call @elementwise() : () -> ()
  func.call @products() : () -> ()
  vector.print str "checked\n"
  return
}
