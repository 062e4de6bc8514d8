// irc: --passes=fuse-elementwise,fold-scales,canonicalize,fuse-elementwise,dce --fp=fast
#each = affine_map<(i, j) -> (i, j)>
#channel = affine_map<(i, j) -> (j)>
!X = tensor<4x2xf32>
!W = tensor<2x2xf32>
!V = tensor<2xf32>

// The columns of the weights are scaled by 2 and 10, and the shifts are 100 - 1 * 2 and 200 - 3 * 10.
func.func @batch_norm(%x: !X) -> !X {
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !W
  %mean = arith.constant dense<[1.0, 3.0]> : !V
  %gamma = arith.constant dense<[2.0, 10.0]> : !V
  %beta = arith.constant dense<[100.0, 200.0]> : !V
  %zeros = arith.constant dense<0.0> : !X
  %sums = linalg.matmul ins(%x, %weights : !X, !W) outs(%zeros : !X) -> !X
  %y = linalg.generic {indexing_maps = [#each, #channel, #channel, #channel, #each],
                       iterator_types = ["parallel", "parallel"]}
      ins(%sums, %mean, %gamma, %beta : !X, !V, !V, !V) outs(%sums : !X) {
  ^bb0(%sum: f32, %m: f32, %g: f32, %b: f32, %old: f32):
    %centred = arith.subf %sum, %m : f32
    %scaled = arith.mulf %g, %centred : f32
    %shifted = arith.addf %scaled, %b : f32
    linalg.yield %shifted : f32
  } -> !X
  return %y : !X
}

// The sums are needed as they are, too.
func.func @sums_are_returned(%x: !X) -> (!X, !X) {
  %weights = arith.constant dense<[[5.0, 6.0], [7.0, 8.0]]> : !W
  %gamma = arith.constant dense<[2.0, 10.0]> : !V
  %zeros = arith.constant dense<0.0> : !X
  %sums = linalg.matmul ins(%x, %weights : !X, !W) outs(%zeros : !X) -> !X
  %y = linalg.generic {indexing_maps = [#each, #channel, #each], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %gamma : !X, !V) outs(%zeros : !X) {
  ^bb0(%sum: f32, %g: f32, %old: f32):
    %scaled = arith.mulf %sum, %g : f32
    %shifted = arith.addf %scaled, %g : f32
    linalg.yield %shifted : f32
  } -> !X
  return %y, %sums : !X, !X
}
