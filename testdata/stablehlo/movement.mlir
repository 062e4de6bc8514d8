// The ops that move elements, with static shapes. Every check must hold.
func.func private @permutations(%m: tensor<2x3xf32>) {
  %t = stablehlo.transpose %m, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  check.expect_eq_const %t, dense<[[0.0, 3.0], [1.0, 4.0], [2.0, 5.0]]> : tensor<3x2xf32>
  %r = stablehlo.reverse %t, dims = [0, 1] : tensor<3x2xf32>
  check.expect_eq_const %r, dense<[[5.0, 2.0], [4.0, 1.0], [3.0, 0.0]]> : tensor<3x2xf32>
  %s = stablehlo.reshape %r : (tensor<3x2xf32>) -> tensor<2x1x3xf32>
  check.expect_eq_const %s, dense<[[[5.0, 2.0, 4.0]], [[1.0, 3.0, 0.0]]]> : tensor<2x1x3xf32>

  %column = stablehlo.slice %m [0:2, 1:2] : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %wide = stablehlo.broadcast_in_dim %column, dims = [1, 0] : (tensor<2x1xf32>) -> tensor<3x2xf32>
  check.expect_eq_const %wide, dense<[[1.0, 4.0], [1.0, 4.0], [1.0, 4.0]]> : tensor<3x2xf32>
  %twice = stablehlo.broadcast %column, sizes = [2] : (tensor<2x1xf32>) -> tensor<2x2x1xf32>
  check.expect_eq_const %twice, dense<[[[1.0], [4.0]], [[1.0], [4.0]]]> : tensor<2x2x1xf32>

  %none = stablehlo.slice %m [0:2, 3:3] : (tensor<2x3xf32>) -> tensor<2x0xf32>
  %joined = stablehlo.concatenate %column, %none, %m, dim = 1
      : (tensor<2x1xf32>, tensor<2x0xf32>, tensor<2x3xf32>) -> tensor<2x4xf32>
  check.expect_eq_const %joined, dense<[[1.0, 0.0, 1.0, 2.0], [4.0, 3.0, 4.0, 5.0]]> : tensor<2x4xf32>
  return
}

func.func private @padding(%m: tensor<2x3xf32>) {
  %nine = stablehlo.constant dense<9.0> : tensor<f32>
  %edges = stablehlo.pad %m, %nine, low = [1, 0], high = [0, 1], interior = [0, 0]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<3x4xf32>
  check.expect_eq_const %edges, dense<[[9.0, 9.0, 9.0, 9.0], [0.0, 1.0, 2.0, 9.0], [3.0, 4.0, 5.0, 9.0]]> : tensor<3x4xf32>
  %cut = stablehlo.pad %m, %nine, low = [-1, -1], high = [0, -2], interior = [0, 2]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<1x4xf32>
  check.expect_eq_const %cut, dense<[[9.0, 9.0, 4.0, 9.0]]> : tensor<1x4xf32>
  %gone = stablehlo.pad %m, %nine, low = [0, 4], high = [0, -5], interior = [0, 0]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  check.expect_eq_const %gone, dense<9.0> : tensor<2x2xf32>
  return
}

// Starts that are too small and too large, in integers that an index of 32 bits would not hold.
func.func @windows(%m: tensor<2x3xf32>, %below: tensor<i64>, %above: tensor<ui64>) {
  %first = stablehlo.dynamic_slice %m, %below, %below, sizes = [1, 2]
      : (tensor<2x3xf32>, tensor<i64>, tensor<i64>) -> tensor<1x2xf32>
  check.expect_eq_const %first, dense<[[0.0, 1.0]]> : tensor<1x2xf32>
  %last = stablehlo.dynamic_slice %m, %above, %above, sizes = [1, 1]
      : (tensor<2x3xf32>, tensor<ui64>, tensor<ui64>) -> tensor<1x1xf32>
  check.expect_eq_const %last, dense<5.0> : tensor<1x1xf32>

  %once = stablehlo.dynamic_update_slice %m, %first, %above, %above
      : (tensor<2x3xf32>, tensor<1x2xf32>, tensor<ui64>, tensor<ui64>) -> tensor<2x3xf32>
  %again = stablehlo.dynamic_update_slice %once, %last, %below, %below
      : (tensor<2x3xf32>, tensor<1x1xf32>, tensor<i64>, tensor<i64>) -> tensor<2x3xf32>
  check.expect_eq_const %again, dense<[[5.0, 1.0, 2.0], [3.0, 0.0, 1.0]]> : tensor<2x3xf32>
  check.expect_eq_const %m, dense<[[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]> : tensor<2x3xf32>
  return
}

// Its result has nobody to read it, and is freed.
func.func @main() -> tensor<2x3xf32> {
  %counts = stablehlo.iota dim = 0 : tensor<6xf32>
  %m = stablehlo.reshape %counts : (tensor<6xf32>) -> tensor<2x3xf32>
  call @permutations(%m) : (tensor<2x3xf32>) -> ()
  call @padding(%m) : (tensor<2x3xf32>) -> ()

  %below = stablehlo.constant dense<-4294967295> : tensor<i64>
  %above = stablehlo.constant dense<0x8000000000000000> : tensor<ui64>
  call @windows(%m, %below, %above) : (tensor<2x3xf32>, tensor<i64>, tensor<ui64>) -> ()
  vector.print str "every check held\n"
  return %m : tensor<2x3xf32>
}
