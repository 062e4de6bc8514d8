// top_k, scan and ragged_dot.
memref.global "private" @size : memref<index> = dense<2>

func.func private @is_less(%x: tensor<f32>, %y: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %less = stablehlo.compare LT, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %less : tensor<i1>
}

func.func @top_k() {
  %x = chlo.constant dense<[-0.0, 3.0, 0xFFC00000, 0.0, 3.0, 0x7FC00000]> : tensor<6xf32>
  %values, %indices = chlo.top_k(%x, k = 5) : tensor<6xf32> -> (tensor<5xf32>, tensor<5xi32>)
  check.expect_eq_const %indices, dense<[5, 1, 4, 3, 0]> : tensor<5xi32>

  %u = chlo.constant dense<[[1, 18446744073709551615], [7, 2]]> : tensor<2x2xui64>
  %best:2 = stablehlo.custom_call @mhlo.topk(%u) {mhlo.attributes = {k = 1 : i64}} : (tensor<2x2xui64>) -> (tensor<2x1xui64>, tensor<2x1xi32>)
  check.expect_eq_const %best#0, dense<[[18446744073709551615], [7]]> : tensor<2x1xui64>

  %y = chlo.constant dense<[5.0, 2.0, 9.0, 1.0]> : tensor<4xf32>
  %positions = stablehlo.iota dim = 0 : tensor<4xi32>
  %infinity = chlo.constant dense<0x7F800000> : tensor<f32>
  %none = chlo.constant dense<-1> : tensor<i32>
  %least:2 = stablehlo.custom_call @ApproxTopK(%y, %positions, %infinity, %none)
    {called_computations = [@is_less], mhlo.backend_config = {reduction_dim = 0 : i64, top_k = 2 : i64}}
    : (tensor<4xf32>, tensor<4xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %least#1, dense<[3, 1]> : tensor<2xi32>
  return
}

func.func @dynamic_scan() {
  %global = memref.get_global @size : memref<index>
  %two = memref.load %global[] : memref<index>
  %all = chlo.constant dense<[[1, 2], [30, 40]]> : tensor<2x2xi32>
  %input = tensor.extract_slice %all[0, 0] [%two, %two] [1, 1] : tensor<2x2xi32> to tensor<?x?xi32>
  %init = tensor.extract_slice %all[0, 0] [1, %two] [1, 1] : tensor<2x2xi32> to tensor<?xi32>

  %scanned:2 = chlo.scan(%input) inits(%init) dimension=1 attributes {is_reverse = true} {
  ^bb0(%slice: tensor<?xi32>, %sum: tensor<?xi32>):
    %next = stablehlo.add %slice, %sum : tensor<?xi32>
    stablehlo.return %sum, %next : tensor<?xi32>, tensor<?xi32>
  } : (tensor<?x?xi32>, tensor<?xi32>) -> (tensor<?x?xi32>, tensor<?xi32>)

  %sums = stablehlo.convert %scanned#0 : (tensor<?x?xi32>) -> tensor<2x2xi32>
  %total = stablehlo.convert %scanned#1 : (tensor<?xi32>) -> tensor<2xi32>
  check.expect_eq_const %sums, dense<[[3, 1], [42, 2]]> : tensor<2x2xi32>
  check.expect_eq_const %total, dense<[4, 72]> : tensor<2xi32>
  return
}

func.func @ragged() {
  %lhs = chlo.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8]]> : tensor<4x2xi8>
  %experts = chlo.constant dense<[[[1], [0]], [[9], [9]], [[0], [100]]]> : tensor<3x2x1xi8>
  %sizes = chlo.constant dense<[1, 0, 2]> : tensor<3xi32>
  %rows = "chlo.ragged_dot"(%lhs, %experts, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<
    lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>
  } : (tensor<4x2xi8>, tensor<3x2x1xi8>, tensor<3xi32>) -> tensor<4x1xi32>
  check.expect_eq_const %rows, dense<[[1], [400], [600], [0]]> : tensor<4x1xi32>

  // The last group would reach past the end.
  %ones = chlo.constant dense<1> : tensor<4xi8>
  %long = chlo.constant dense<[1, 50]> : tensor<2xi64>
  %sums = "chlo.ragged_dot"(%lhs, %ones, %long) {ragged_dot_dimension_numbers = #chlo.ragged_dot<
    lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [0]>
  } : (tensor<4x2xi8>, tensor<4xi8>, tensor<2xi64>) -> tensor<2x2xi32>
  check.expect_eq_const %sums, dense<[[1, 2], [15, 18]]> : tensor<2x2xi32>
  return
}

func.func @main() {
  func.call @top_k() : () -> ()
  func.call @dynamic_scan() : () -> ()
  func.call @ragged() : () -> ()
  vector.print str "checked\n"
  return
}
