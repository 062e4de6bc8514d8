// irc: --passes=fuse-elementwise,dce
!V = tensor<8xf32>
!M = tensor<8x8xf32>

// The repeated input is read once.
func.func @chain(%x: !V, %out: !V) -> !V {
  %exp = linalg.exp ins(%x : !V) outs(%out : !V) -> !V
  %r = linalg.add ins(%exp, %x : !V, !V) outs(%out : !V) -> !V
  return %r : !V
}

func.func @into_a_reduction(%m: !M, %sums: !V) -> !V {
  %exp = math.exp %m : !M
  %r = linalg.reduce { arith.addf } ins(%exp : !M) outs(%sums : !V) dimensions = [1]
  return %r : !V
}

func.func @through_an_output(%x: !V, %out: !V) -> !V {
  %exp = linalg.exp ins(%x : !V) outs(%out : !V) -> !V
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%exp : !V) {
  ^bb0(%old: f32):
    %negated = arith.negf %old : f32
    linalg.yield %negated : f32
  } -> !V
  return %r : !V
}

func.func @size_does_not_count_as_a_use(%x: tensor<?xf32>, %out: tensor<?xf32>, %dim: index) -> (tensor<?xf32>, index) {
  %exp = linalg.exp ins(%x : tensor<?xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %exp, %dim : tensor<?xf32>
  %r = linalg.abs ins(%exp : tensor<?xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  return %r, %size : tensor<?xf32>, index
}

func.func @nothing_is_computed_twice(%x: !V, %out: !M) -> !M {
  %exp = math.exp %x : !V
  %r = linalg.broadcast ins(%exp : !V) outs(%out : !M) dimensions = [0]
  return %r : !M
}
