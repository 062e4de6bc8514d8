// irc: --passes=evaluate-constants,dce

func.func @chain() -> tensor<2xf32> {
  %weights = arith.constant dense<[[1.0, 3.0], [7.0, 9.0]]> : tensor<2x2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %sums = linalg.reduce { arith.addf } ins(%weights : tensor<2x2xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  %r = linalg.sqrt ins(%sums : tensor<2xf32>) outs(%zeros : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// The program must still stop, if it gets here.
func.func @division_by_zero() -> tensor<2xi32> {
  %divisors = arith.constant dense<[1, 0]> : tensor<2xi32>
  %r = linalg.div ins(%divisors, %divisors : tensor<2xi32>, tensor<2xi32>) outs(%divisors : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func @would_grow(%out: tensor<100x2xf32>) -> tensor<100x2xf32> {
  %bias = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %r = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%out : tensor<100x2xf32>) dimensions = [0]
  return %r : tensor<100x2xf32>
}
