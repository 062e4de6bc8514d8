// irc: --passes=tile-linalg,cse,dce

// The matrix is larger than the cache, and its rows follow on from each other.
func.func @large(%x: tensor<8192xf32>, %m: tensor<8192x64xf32>, %y: tensor<64xf32>) -> tensor<64xf32> {
  %0 = linalg.vecmat ins(%x, %m : tensor<8192xf32>, tensor<8192x64xf32>) outs(%y : tensor<64xf32>) -> tensor<64xf32>
  return %0 : tensor<64xf32>
}

func.func @rows(%m: tensor<8192x64xi32>, %x: tensor<64xi32>, %y: tensor<8192xi32>) -> tensor<8192xi32> {
  %0 = linalg.matvec ins(%m, %x : tensor<8192x64xi32>, tensor<64xi32>) outs(%y : tensor<8192xi32>) -> tensor<8192xi32>
  return %0 : tensor<8192xi32>
}

func.func @cached(%x: tensor<512xf32>, %m: tensor<512x64xf32>, %y: tensor<64xf32>) -> tensor<64xf32> {
  %0 = linalg.vecmat ins(%x, %m : tensor<512xf32>, tensor<512x64xf32>) outs(%y : tensor<64xf32>) -> tensor<64xf32>
  return %0 : tensor<64xf32>
}
