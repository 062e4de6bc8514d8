// irc: --passes=choose-layouts,canonicalize
!Image = tensor<1x8x4x4xf32>
!Filter = tensor<8x8x1x1xf32>

// The argument and the result stay as they are; the tensors between the convolutions become NHWC.
func.func @two_layers(%image: !Image, %filter: !Filter) -> tensor<1x8x6x6xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : !Image
  %first = linalg.conv_2d_nchw_fchw ins(%image, %filter : !Image, !Filter) outs(%zeros : !Image) -> !Image
  %padded = tensor.pad %first low[0, 0, 1, 2] high[0, 0, 1, 0] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : !Image to tensor<1x8x6x6xf32>
  %sums = arith.constant dense<0.0> : tensor<1x8x6x6xf32>
  %second = linalg.conv_2d_nchw_fchw ins(%padded, %filter : tensor<1x8x6x6xf32>, !Filter)
      outs(%sums : tensor<1x8x6x6xf32>) -> tensor<1x8x6x6xf32>
  return %second : tensor<1x8x6x6xf32>
}
