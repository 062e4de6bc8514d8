// irc: --passes=lower-tosa-layers,stream-layers
// A padding, a convolution, a rescale and a clamp become one routine. The two layers then take turns, with a ring of
// three rows between them in place of a tensor of 32.
func.func @two_layers(%image: tensor<1x32x32x1xi8>) -> tensor<*xi8> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %least = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wide_zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %bias = "tosa.const"() <{values = dense<100> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<1500000000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<35> : tensor<1xi8>}> : () -> tensor<1xi8>

  %expand = "tosa.const"() <{values = dense<[[[[1]]], [[[2]]], [[[3]]], [[[4]]], [[[5]]]]> : tensor<5x1x1x1xi8>}>
    : () -> tensor<5x1x1x1xi8>
  %sums = tosa.conv2d %image, %expand, %bias, %least, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x32x32x1xi8>, tensor<5x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi32>
  %bytes = tosa.rescale %sums, %multiplier, %shift, %wide_zero, %least
    {rounding_mode = DOUBLE_ROUND, per_channel = false, scale32 = true, input_unsigned = false, output_unsigned = false}
    : (tensor<*xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  %clamped = tosa.clamp %bytes {min_val = -128 : i8, max_val = 90 : i8} : (tensor<*xi8>) -> tensor<*xi8>

  %edges = tosa.const_shape {values = dense<[0, 0, 1, 0, 1, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %padded = tosa.pad %clamped, %edges, %least : (tensor<*xi8>, !tosa.shape<8>, tensor<1xi8>) -> tensor<*xi8>
  %filters = "tosa.const"() <{values = dense<2> : tensor<3x3x5x1xi8>}> : () -> tensor<3x3x5x1xi8>
  %blurred = tosa.depthwise_conv2d %padded, %filters, %bias, %least, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<*xi8>, tensor<3x3x5x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi32>
  %result = tosa.rescale %blurred, %multiplier, %shift, %wide_zero, %zero
    {rounding_mode = SINGLE_ROUND, per_channel = false, scale32 = true, input_unsigned = false, output_unsigned = false}
    : (tensor<*xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<*xi8>
  return %result : tensor<*xi8>
}
