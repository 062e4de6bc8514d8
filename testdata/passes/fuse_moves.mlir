// irc: --passes=fuse-elementwise,dce
!V = tensor<8xf32>
!M = tensor<8x8xf32>

func.func @transpose(%m: !M, %out: !M) -> !M {
  %transposed = linalg.transpose ins(%m : !M) outs(%out : !M) permutation = [1, 0]
  %r = linalg.exp ins(%transposed : !M) outs(%out : !M) -> !M
  return %r : !M
}

func.func @broadcast_with_two_users(%v: !V, %out: !M) -> (!M, !M) {
  %rows = linalg.broadcast ins(%v : !V) outs(%out : !M) dimensions = [0]
  %exp = linalg.exp ins(%rows : !M) outs(%out : !M) -> !M
  %log = linalg.log ins(%rows : !M) outs(%out : !M) -> !M
  return %exp, %log : !M, !M
}

func.func @fill_and_splat(%x: f32, %out: !V) -> !V {
  %twos = arith.constant dense<2.0> : !V
  %filled = linalg.fill ins(%x : f32) outs(%out : !V) -> !V
  %r = linalg.mul ins(%filled, %twos : !V, !V) outs(%out : !V) -> !V
  return %r : !V
}

func.func @through_a_reshape(%flat: tensor<64xf32>, %out: !M) -> !M {
  %exp = math.exp %flat : tensor<64xf32>
  %m = tensor.expand_shape %exp [[0, 1]] output_shape [8, 8] : tensor<64xf32> into !M
  %r = linalg.abs ins(%m : !M) outs(%out : !M) -> !M
  return %r : !M
}

func.func @overwritten_fill(%v: !V, %x: f32, %out: !V) -> !V {
  %filled = linalg.fill ins(%x : f32) outs(%out : !V) -> !V
  %r = linalg.exp ins(%v : !V) outs(%filled : !V) -> !V
  return %r : !V
}
