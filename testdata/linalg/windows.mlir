// Convolutions and poolings, with a different stride and dilation on each side.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @show(%t: tensor<1x2x2x2xi32>) {
  %unranked = tensor.cast %t : tensor<1x2x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%unranked) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  %image = arith.constant dense<[[[[1, -2], [3, 4], [-5, 6], [7, 8]], [[9, 10], [-11, 12], [13, 14], [15, -16]],
                                  [[17, 18], [19, 20], [21, -22], [23, 24]], [[-25, 26], [27, 28], [29, 30], [31, 32]]]]>
      : tensor<1x4x4x2xi8>
  %filter = arith.constant dense<[[[[1, 2], [3, -4]], [[5, 6], [7, 8]]], [[[-9, 10], [11, 12]], [[13, 14], [15, 16]]]]>
      : tensor<2x2x2x2xi8>
  %planes = arith.constant dense<[[[1, 2], [3, -4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi8>
  %start = arith.constant dense<2> : tensor<1x2x2x2xi32>
  %window = tensor.empty() : tensor<2x2xi32>
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32

  %hwcf = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%image, %filter : tensor<1x4x4x2xi8>, tensor<2x2x2x2xi8>) outs(%start : tensor<1x2x2x2xi32>)
      -> tensor<1x2x2x2xi32>
  call @show(%hwcf) : (tensor<1x2x2x2xi32>) -> ()

  %fhwc = linalg.conv_2d_nhwc_fhwc_q {strides = dense<2> : tensor<2xi64>}
      ins(%image, %filter, %three, %five : tensor<1x4x4x2xi8>, tensor<2x2x2x2xi8>, i32, i32)
      outs(%start : tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32>
  call @show(%fhwc) : (tensor<1x2x2x2xi32>) -> ()

  %depthwise = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<2> : vector<2xi64>}
      ins(%image, %planes : tensor<1x4x4x2xi8>, tensor<2x2x2xi8>) outs(%start : tensor<1x2x2x2xi32>)
      -> tensor<1x2x2x2xi32>
  call @show(%depthwise) : (tensor<1x2x2x2xi32>) -> ()

  %least = linalg.pooling_nhwc_min {strides = dense<2> : tensor<2xi64>}
      ins(%image, %window : tensor<1x4x4x2xi8>, tensor<2x2xi32>) outs(%start : tensor<1x2x2x2xi32>)
      -> tensor<1x2x2x2xi32>
  call @show(%least) : (tensor<1x2x2x2xi32>) -> ()

  %greatest = linalg.pooling_nhwc_max_unsigned {strides = dense<2> : tensor<2xi64>}
      ins(%image, %window : tensor<1x4x4x2xi8>, tensor<2x2xi32>) outs(%start : tensor<1x2x2x2xi32>)
      -> tensor<1x2x2x2xi32>
  call @show(%greatest) : (tensor<1x2x2x2xi32>) -> ()
  return
}
