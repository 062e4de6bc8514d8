// reduce, reduce_window, select_and_scatter and map. An scf.execute_region keeps a shape from being refined.

func.func @sums_in_a_wider_type() {
  %x = stablehlo.constant dense<[[[200, 100], [255, 1]], [[3, 4], [5, 6]]]> : tensor<2x2x2xui8>
  %zero = stablehlo.constant dense<0> : tensor<ui8>
  %r = "stablehlo.reduce"(%x, %zero) <{dimensions = array<i64: 2, 0>}> ({
  ^bb0(%p: tensor<ui32>, %q: tensor<ui32>):
    %s = stablehlo.add %p, %q : tensor<ui32>
    stablehlo.return %s : tensor<ui32>
  }) : (tensor<2x2x2xui8>, tensor<ui8>) -> tensor<2xui32>
  check.expect_eq_const %r, dense<[307, 267]> : tensor<2xui32>
  return
}

func.func @argmax() {
  %x = stablehlo.constant dense<[[1.0, 7.0, 7.0], [-1.0, -4.0, -0.5]]> : tensor<2x3xf32>
  %i = stablehlo.constant dense<[[0, 1, 2], [0, 1, 2]]> : tensor<2x3xi32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %none = stablehlo.constant dense<-1> : tensor<i32>
  %most, %where = stablehlo.reduce(%x init: %least), (%i init: %none) across dimensions = [1]
      : (tensor<2x3xf32>, tensor<2x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
    reducer(%x0: tensor<f32>, %x1: tensor<f32>) (%i0: tensor<i32>, %i1: tensor<i32>) {
      %keeps = stablehlo.compare GE, %x0, %x1 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %x2 = stablehlo.select %keeps, %x0, %x1 : tensor<i1>, tensor<f32>
      %i2 = stablehlo.select %keeps, %i0, %i1 : tensor<i1>, tensor<i32>
      stablehlo.return %x2, %i2 : tensor<f32>, tensor<i32>
    }
  check.expect_eq_const %most, dense<[7.0, -0.5]> : tensor<2xf32>
  check.expect_eq_const %where, dense<[1, 2]> : tensor<2xi32>
  return
}

func.func @of_nothing() {
  %x = stablehlo.constant dense<> : tensor<0x2xf32>
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %r = stablehlo.reduce(%x init: %one) applies stablehlo.multiply across dimensions = [0]
      : (tensor<0x2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_eq_const %r, dense<1.0> : tensor<2xf32>
  return
}

func.func @pooling() {
  %x = stablehlo.constant dense<
      [[8, 9, 7, 1, 8], [-4, 4, -1, -2, 5], [6, 8, -2, 8, 7], [-1, -5, 6, 7, 1]]>
      : tensor<4x5xi32>
  %least = stablehlo.constant dense<-99> : tensor<i32>
  %r = "stablehlo.reduce_window"(%x, %least) <{
    window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>, base_dilations = array<i64: 1, 2>,
    window_dilations = array<i64: 1, 3>, padding = dense<[[1, -2], [-1, 2]]> : tensor<2x2xi64>
  }> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %s = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<4x5xi32>, tensor<i32>) -> tensor<3x4xi32>
  check.expect_eq_const %r, dense<[[-99, -99, -99, -99], [7, 1, 8, -99], [-1, -2, 5, -99]]> : tensor<3x4xi32>
  return
}

// Padding with ones adds to each sum as often as its window has them, which a scan would not.
func.func @cumulative() {
  %x = stablehlo.constant dense<
      [-3, -3, 0, 6, -1, -5, 5, 6, -3, 3, 0, 2, -5, 4, -2, 3, 1, 4, -4, 0, 4, 6, 0, -5, 5, 2, 4, -3, 1, 8, 8, -1, 4,
       -4, 7, -1]>
      : tensor<36xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %forward = "stablehlo.reduce_window"(%x, %zero) <{
    window_dimensions = array<i64: 36>, padding = dense<[[35, 0]]> : tensor<1x2xi64>
  }> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %s = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<36xi32>, tensor<i32>) -> tensor<36xi32>
  check.expect_eq_const %forward, dense<
      [-3, -6, -6, 0, -1, -6, -1, 5, 2, 5, 5, 7, 2, 6, 4, 7, 8, 12, 8, 8, 12, 18, 18, 13, 18, 20, 24, 21, 22, 30,
       38, 37, 41, 37, 44, 43]>
      : tensor<36xi32>
  %backward = "stablehlo.reduce_window"(%x, %zero) <{
    window_dimensions = array<i64: 36>, padding = dense<[[0, 35]]> : tensor<1x2xi64>
  }> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %s = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<36xi32>, tensor<i32>) -> tensor<36xi32>
  check.expect_eq_const %backward, dense<
      [8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 7, 7, 7, 7, 0]>
      : tensor<36xi32>
  %with_ones = "stablehlo.reduce_window"(%x, %one) <{
    window_dimensions = array<i64: 36>, padding = dense<[[35, 0]]> : tensor<1x2xi64>
  }> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %s = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<36xi32>, tensor<i32>) -> tensor<36xi32>
  check.expect_eq_const %with_ones, dense<
      [33, 29, 28, 33, 31, 25, 29, 34, 30, 32, 31, 32, 26, 29, 26, 28, 28, 31, 26, 25, 28, 33, 32, 26, 30, 31, 34,
       30, 30, 37, 44, 42, 45, 40, 46, 44]>
      : tensor<36xi32>
  return
}

func.func private @add(%p: tensor<i32>, %q: tensor<i32>) -> tensor<i32> {
  %s = stablehlo.add %p, %q : tensor<i32>
  return %s : tensor<i32>
}

func.func @any_window(%x: tensor<?xi32>, %size: tensor<1xi32>, %padding: tensor<1x2xi32>) -> tensor<?xi32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %ones = stablehlo.constant dense<1> : tensor<1xi32>
  %r = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %size, %ones, %ones, %ones, %padding)
      {called_computations = [@add]}
      : (tensor<?xi32>, tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>)
      -> tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @dynamic_window() {
  %x = stablehlo.constant dense<[1, 2, 4, 8]> : tensor<4xi32>
  %size = stablehlo.constant dense<3> : tensor<1xi32>
  %padding = stablehlo.constant dense<[[-1, 2]]> : tensor<1x2xi32>
  %any_x = scf.execute_region -> tensor<?xi32> {
    %cast = tensor.cast %x : tensor<4xi32> to tensor<?xi32>
    scf.yield %cast : tensor<?xi32>
  }
  %any_r = call @any_window(%any_x, %size, %padding) : (tensor<?xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<?xi32>
  %r = stablehlo.convert %any_r : (tensor<?xi32>) -> tensor<3xi32>
  check.expect_eq_const %r, dense<[14, 12, 8]> : tensor<3xi32>
  return
}

// The first window is all padding, two pick the same element, and a tie goes to the earlier.
func.func @select_and_scatter() {
  %x = stablehlo.constant dense<[-5, -1, -3, -3]> : tensor<4xi32>
  %source = stablehlo.constant dense<[1, 2, 4, 8, 16]> : tensor<5xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r = "stablehlo.select_and_scatter"(%x, %source, %zero) <{
    window_dimensions = array<i64: 2>, padding = dense<[[2, 0]]> : tensor<1x2xi64>
  }> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %keeps = stablehlo.compare GE, %p, %q : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %s = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<4xi32>, tensor<5xi32>, tensor<i32>) -> tensor<4xi32>
  check.expect_eq_const %r, dense<[2, 12, 16, 0]> : tensor<4xi32>
  return
}

func.func @map_with_a_call_and_a_value_from_outside() {
  %x = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %p = stablehlo.constant dense<[[true, false], [false, true]]> : tensor<2x2xi1>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %r = "stablehlo.map"(%x, %p) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%element: tensor<i32>, %adds: tensor<i1>):
    %sum = func.call @add(%element, %ten) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %s = stablehlo.select %adds, %sum, %element : tensor<i1>, tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<2x2xi32>, tensor<2x2xi1>) -> tensor<2x2xi32>
  check.expect_eq_const %r, dense<[[11, 2], [3, 14]]> : tensor<2x2xi32>
  return
}

func.func @main() {
  call @sums_in_a_wider_type() : () -> ()
  call @argmax() : () -> ()
  call @of_nothing() : () -> ()
  call @pooling() : () -> ()
  call @cumulative() : () -> ()
  call @dynamic_window() : () -> ()
  call @select_and_scatter() : () -> ()
  call @map_with_a_call_and_a_value_from_outside() : () -> ()
  vector.print str "passed\n"
  return
}
