// Gathers, scatters and sorts. An scf.execute_region keeps a shape from being refined.

func.func @rows_with_clamped_starts() {
  %table = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %signed = stablehlo.constant dense<[1, -1, 4294967296]> : tensor<3xi64>
  %unsigned = stablehlo.constant dense<[1, 0, 18446744073709551615]> : tensor<3xui64>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %r = "stablehlo.gather"(%table, %signed) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
                                          index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  }> : (tensor<3x2xi32>, tensor<3xi64>) -> tensor<3x2xi32>
  check.expect_eq_const %r, dense<[[3, 4], [1, 2], [5, 6]]> : tensor<3x2xi32>
  %s = "stablehlo.dynamic_gather"(%table, %unsigned, %sizes) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0],
                                          index_vector_dim = 1>
  }> : (tensor<3x2xi32>, tensor<3xui64>, tensor<2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %s, dense<[[3, 1, 5], [4, 2, 6]]> : tensor<2x3xi32>
  return
}

func.func @batched_gather() {
  %x = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %i = stablehlo.constant dense<[[[0, 3], [1, 0]]]> : tensor<1x2x2xi32>
  %r = "stablehlo.gather"(%x, %i) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [0],
                                          start_indices_batching_dims = [2], start_index_map = [1]>,
    slice_sizes = array<i64: 1, 2>
  }> : (tensor<2x4xi32>, tensor<1x2x2xi32>) -> tensor<2x2x2xi32>
  check.expect_eq_const %r, dense<[[[1, 7], [2, 8]], [[2, 5], [3, 6]]]> : tensor<2x2x2xi32>
  return
}

func.func @index_select() {
  %x = stablehlo.constant dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
  %i = stablehlo.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %shared = "stablehlo.torch_index_select"(%x, %i) {dim = -1 : i64, batch_dims = 1 : i64}
      : (tensor<2x3x2xi32>, tensor<2x1xi32>) -> tensor<2x3x1xi32>
  check.expect_eq_const %shared, dense<[[[2], [4], [6]], [[7], [9], [11]]]> : tensor<2x3x1xi32>
  %each = "stablehlo.torch_index_select"(%x, %i) {dim = 1 : i64, batch_dims = 0 : i64}
      : (tensor<2x3x2xi32>, tensor<2x1xi32>) -> tensor<2x2x1x2xi32>
  check.expect_eq_const %each, dense<[[[[3, 4]], [[1, 2]]], [[[9, 10]], [[7, 8]]]]> : tensor<2x2x1x2xi32>
  return
}

// Of a window that is partly out of bounds, the rest counts. The input itself is still there afterwards.
func.func @scatter_at_the_edges() {
  %x = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %i = stablehlo.constant dense<[-1, 3, 0, -9223372036854775808, 9223372036854775807]> : tensor<5xi64>
  %u = stablehlo.constant dense<[[10, 20], [30, 40], [100, 200], [7, 7], [7, 7]]> : tensor<5x2xi32>
  %input = stablehlo.add %x, %x : tensor<4xi32>
  %r = "stablehlo.scatter"(%input, %i, %u) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0],
                                                   index_vector_dim = 1>
  }> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %s = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) : (tensor<4xi32>, tensor<5xi64>, tensor<5x2xi32>) -> tensor<4xi32>
  check.expect_eq_const %r, dense<[122, 204, 6, 38]> : tensor<4xi32>
  check.expect_eq_const %input, dense<[2, 4, 6, 8]> : tensor<4xi32>
  return
}

func.func @batched_scatter_of_two() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %i = stablehlo.constant dense<[[2, 3], [0, 1]]> : tensor<2x2xui8>
  %u = stablehlo.constant dense<[[10, 20], [30, 40]]> : tensor<2x2xi32>
  %set, %product = "stablehlo.scatter"(%x, %x, %i, %u, %u) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0],
        scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>
  }> ({
  ^bb0(%old0: tensor<i32>, %old1: tensor<i32>, %new0: tensor<i32>, %new1: tensor<i32>):
    %s = stablehlo.multiply %old1, %new1 : tensor<i32>
    stablehlo.return %new0, %s : tensor<i32>, tensor<i32>
  }) : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x2xui8>, tensor<2x2xi32>, tensor<2x2xi32>)
      -> (tensor<2x3xi32>, tensor<2x3xi32>)
  check.expect_eq_const %set, dense<[[1, 2, 10], [30, 40, 6]]> : tensor<2x3xi32>
  check.expect_eq_const %product, dense<[[1, 2, 30], [120, 200, 6]]> : tensor<2x3xi32>
  return
}

func.func @sort_any(%keys: tensor<?x?xf32>, %values: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r:2 = "stablehlo.sort"(%keys, %values) <{dimension = -2 : i64, is_stable = true}> ({
  ^bb0(%key0: tensor<f32>, %key1: tensor<f32>, %value0: tensor<i32>, %value1: tensor<i32>):
    %before = stablehlo.compare GT, %key0, %key1 : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %before : tensor<i1>
  }) : (tensor<?x?xf32>, tensor<?x?xi32>) -> (tensor<?x?xf32>, tensor<?x?xi32>)
  return %r#1 : tensor<?x?xi32>
}

func.func @stable_sort_of_columns() {
  %keys = stablehlo.constant dense<[[1.0, 0.0], [3.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 9.0]]> : tensor<5x2xf32>
  %values = stablehlo.constant dense<[[0, 0], [1, 1], [2, 2], [3, 3], [4, 4]]> : tensor<5x2xi32>
  %any_keys = scf.execute_region -> tensor<?x?xf32> {
    %cast = tensor.cast %keys : tensor<5x2xf32> to tensor<?x?xf32>
    scf.yield %cast : tensor<?x?xf32>
  }
  %any_values = scf.execute_region -> tensor<?x?xi32> {
    %cast = tensor.cast %values : tensor<5x2xi32> to tensor<?x?xi32>
    scf.yield %cast : tensor<?x?xi32>
  }
  %any_r = call @sort_any(%any_keys, %any_values) : (tensor<?x?xf32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %r = stablehlo.convert %any_r : (tensor<?x?xi32>) -> tensor<5x2xi32>
  check.expect_eq_const %r, dense<[[1, 4], [4, 0], [3, 1], [0, 2], [2, 3]]> : tensor<5x2xi32>
  return
}

// A comparator that is no order at all still leaves each element there once.
func.func @sort_with_no_order() {
  %x = stablehlo.constant dense<[1, 2, 4, 8, 16, 32, 64]> : tensor<7xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r = "stablehlo.sort"(%x) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %always = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %always : tensor<i1>
  }) : (tensor<7xi32>) -> tensor<7xi32>
  %all = stablehlo.reduce(%r init: %zero) applies stablehlo.or across dimensions = [0]
      : (tensor<7xi32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %all, dense<127> : tensor<i32>
  return
}

func.func @main() {
  call @rows_with_clamped_starts() : () -> ()
  call @batched_gather() : () -> ()
  call @index_select() : () -> ()
  call @scatter_at_the_edges() : () -> ()
  call @batched_scatter_of_two() : () -> ()
  call @stable_sort_of_columns() : () -> ()
  call @sort_with_no_order() : () -> ()
  vector.print str "passed\n"
  return
}
