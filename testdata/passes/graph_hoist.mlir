// irc: --passes=hoist-invariants,canonicalize
#each = affine_map<(i, c) -> (i, c)>
#channel = affine_map<(i, c) -> (c)>
!Image = tensor<16x4xf32>
!Channels = tensor<4xf32>

// The square root and the division are taken once for each channel. The subtraction is too cheap to be worth a tensor.
func.func @batch_norm(%x: !Image, %mean: !Channels, %variance: !Channels) -> !Image {
  %one = arith.constant 1.0 : f32
  %r = linalg.generic {indexing_maps = [#channel, #channel, #each], iterator_types = ["parallel", "parallel"]}
      ins(%mean, %variance : !Channels, !Channels) outs(%x : !Image) {
  ^bb0(%m: f32, %v: f32, %old: f32):
    %deviation = math.sqrt %v : f32
    %scale = arith.divf %one, %deviation : f32
    %shift = arith.subf %one, %m : f32
    %shifted = arith.addf %old, %shift : f32
    %new = arith.mulf %shifted, %scale : f32
    linalg.yield %new : f32
  } -> !Image
  return %r : !Image
}

func.func @too_few_uses(%x: tensor<2x4xf32>, %variance: !Channels) -> tensor<2x4xf32> {
  %r = linalg.generic {indexing_maps = [#channel, #each], iterator_types = ["parallel", "parallel"]}
      ins(%variance : !Channels) outs(%x : tensor<2x4xf32>) {
  ^bb0(%v: f32, %old: f32):
    %deviation = math.sqrt %v : f32
    %new = arith.mulf %old, %deviation : f32
    linalg.yield %new : f32
  } -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
