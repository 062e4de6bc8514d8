// Loops, branches, tuples, tokens, and the ops of one process among one. Every check must hold.
sdy.mesh @mesh = <["x"=1]>

func.func @prefix_sums(%from: tensor<ui8>, %to: tensor<ui8>) -> (tensor<ui8>, tensor<4xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %zeros = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<i32>) -> tensor<4xi32>
  %0:4 = stablehlo.while(%sum = %zero, %i = %from, %bound = %to, %sums = %zeros)
      : tensor<i32>, tensor<ui8>, tensor<ui8>, tensor<4xi32>
  cond {
    %goes_on = stablehlo.compare LT, %i, %bound, UNSIGNED : (tensor<ui8>, tensor<ui8>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %term = stablehlo.convert %i : (tensor<ui8>) -> tensor<i32>
    %more = stablehlo.add %sum, %term : tensor<i32>
    %entry = stablehlo.broadcast_in_dim %more, dims = [] : (tensor<i32>) -> tensor<1xi32>
    %place = stablehlo.subtract %i, %from : tensor<ui8>
    %updated = stablehlo.dynamic_update_slice %sums, %entry, %place
        : (tensor<4xi32>, tensor<1xi32>, tensor<ui8>) -> tensor<4xi32>
    %one = stablehlo.constant dense<1> : tensor<ui8>
    %next = stablehlo.add %i, %one : tensor<ui8>
    stablehlo.return %more, %next, %bound, %updated : tensor<i32>, tensor<ui8>, tensor<ui8>, tensor<4xi32>
  }
  return %0#1, %0#3 : tensor<ui8>, tensor<4xi32>
}

!pair = tuple<tensor<2xf32>, tuple<tensor<2xf32>, !stablehlo.token>>

func.func private @fibonacci_step(%state: !pair) -> !pair {
  %a = stablehlo.get_tuple_element %state[0] : (!pair) -> tensor<2xf32>
  %rest = stablehlo.get_tuple_element %state[1] : (!pair) -> tuple<tensor<2xf32>, !stablehlo.token>
  %b = stablehlo.get_tuple_element %rest[0] : (tuple<tensor<2xf32>, !stablehlo.token>) -> tensor<2xf32>
  %token = stablehlo.get_tuple_element %rest[1] : (tuple<tensor<2xf32>, !stablehlo.token>) -> !stablehlo.token
  %later = stablehlo.after_all %token, %token : !stablehlo.token
  %sum = stablehlo.add %a, %b : tensor<2xf32>
  %inner = stablehlo.tuple %sum, %later : tuple<tensor<2xf32>, !stablehlo.token>
  %next = stablehlo.tuple %b, %inner : !pair
  return %next : !pair
}

func.func private @loops() {
  %from = stablehlo.constant dense<126> : tensor<ui8>
  %to = stablehlo.constant dense<129> : tensor<ui8>
  %0:2 = call @prefix_sums(%from, %to) : (tensor<ui8>, tensor<ui8>) -> (tensor<ui8>, tensor<4xi32>)
  check.expect_eq %0#0, %to : tensor<ui8>
  check.expect_eq_const %0#1, dense<[126, 253, 381, 0]> : tensor<4xi32>
  %1:2 = call @prefix_sums(%to, %from) : (tensor<ui8>, tensor<ui8>) -> (tensor<ui8>, tensor<4xi32>)
  check.expect_eq %1#0, %to : tensor<ui8>

  %seed = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %token = stablehlo.create_token : !stablehlo.token
  %inner = stablehlo.tuple %seed, %token : tuple<tensor<2xf32>, !stablehlo.token>
  %start = stablehlo.tuple %seed, %inner : !pair
  %end = stablehlo.while(%state = %start) : !pair
  cond {
    %a = stablehlo.get_tuple_element %state[0] : (!pair) -> tensor<2xf32>
    %head = stablehlo.slice %a [0:1] : (tensor<2xf32>) -> tensor<1xf32>
    %first = stablehlo.reshape %head : (tensor<1xf32>) -> tensor<f32>
    %ten = stablehlo.constant dense<10.0> : tensor<f32>
    %goes_on = stablehlo.compare LT, %first, %ten : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %next = stablehlo.composite "example.step" %state {decomposition = @fibonacci_step} : (!pair) -> !pair
    stablehlo.return %next : !pair
  }
  %reached = stablehlo.get_tuple_element %end[0] : (!pair) -> tensor<2xf32>
  check.expect_eq_const %reached, dense<[13.0, 26.0]> : tensor<2xf32>
  return
}

func.func @choose(%index: tensor<i32>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.case"(%index) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    %negated = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %negated : tensor<2xf32>
  }, {
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %is_negative = stablehlo.compare LT, %index, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %scale = "stablehlo.if"(%is_negative) ({
      %ten = stablehlo.constant dense<10.0> : tensor<f32>
      stablehlo.return %ten : tensor<f32>
    }, {
      %own = stablehlo.convert %index : (tensor<i32>) -> tensor<f32>
      stablehlo.return %own : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    %scales = stablehlo.broadcast %scale, sizes = [2] : (tensor<f32>) -> tensor<2xf32>
    %scaled = stablehlo.multiply %x, %scales : tensor<2xf32>
    stablehlo.return %scaled : tensor<2xf32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func private @branches() {
  %x = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %seven = stablehlo.constant dense<7> : tensor<i32>
  %negative = stablehlo.constant dense<-1> : tensor<i32>
  %0 = call @choose(%one, %x) : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = call @choose(%seven, %0) : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = call @choose(%negative, %1) : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %2, dense<[-70.0, -140.0]> : tensor<2xf32>
  return
}

func.func private @one_process() {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ids = stablehlo.or %replica, %partition : tensor<ui32>
  check.expect_eq_const %ids, dense<0> : tensor<ui32>

  %x = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "stablehlo.all_to_all"(%0) {split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 1 : i64,
      replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "stablehlo.collective_broadcast"(%1) {replica_groups = dense<0> : tensor<1x1xi64>}
      : (tensor<2xf32>) -> tensor<2xf32>
  %3 = "stablehlo.collective_permute"(%2) {source_target_pairs = dense<0> : tensor<1x2xi64>}
      : (tensor<2xf32>) -> tensor<2xf32>
  %4 = "stablehlo.cross-replica-sum"(%3) {replica_groups = dense<> : tensor<0x0xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  %5 = "stablehlo.reduce_scatter"(%4) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  %6 = sdy.sharding_constraint %5 <@mesh, [{"x"}]> : tensor<2xf32>
  %7 = stablehlo.custom_call @Sharding(%6) {mhlo.sharding = "{replicated}"} : (tensor<2xf32>) -> tensor<2xf32>
  %8 = stablehlo.optimization_barrier %7 : tensor<2xf32>
  %9 = sdy.manual_computation(%8) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{}]>] manual_axes={"x"}
      (%part: tensor<2xf32>) {
    %total = "stablehlo.all_reduce"(%part) ({
    ^bb0(%a: tensor<f64>, %b: tensor<f64>):
      %sum = stablehlo.add %a, %b : tensor<f64>
      stablehlo.return %sum : tensor<f64>
    }) {replica_groups = dense<0> : tensor<1x1xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
        use_global_device_ids} : (tensor<2xf32>) -> tensor<2xf64>
    sdy.return %total : tensor<2xf64>
  } : (tensor<2xf32>) -> tensor<2xf64>
  check.expect_eq_const %9, dense<[1.0, 2.0]> : tensor<2xf64>

  %unpaired = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<> : tensor<0x2xi64>}
      : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %unpaired, dense<0.0> : tensor<2xf32>
  return
}

func.func @main() {
  call @loops() : () -> ()
  call @branches() : () -> ()
  call @one_process() : () -> ()
  vector.print str "every check held\n"
  return
}
