// The same function with sizes that are known when it is compiled, and with sizes that are not. Every check must hold.
!bounded = tensor<?x3xi32, #stablehlo.bounds<4, ?>>

func.func @hide(%n: tensor<i32>) -> tensor<i32> attributes {no_inline} {
  return %n : tensor<i32>
}

func.func private @pair(%first: tensor<i32>, %second: tensor<i32>) -> tensor<2xi32> {
  %0 = stablehlo.reshape %first : (tensor<i32>) -> tensor<1xi32>
  %1 = stablehlo.reshape %second : (tensor<i32>) -> tensor<1xi32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}

// It is called with %one = 1.
func.func private @shapes(%one: tensor<i32>) {
  %two = stablehlo.add %one, %one : tensor<i32>
  %three = stablehlo.add %two, %one : tensor<i32>
  %six = stablehlo.multiply %two, %three : tensor<i32>
  %length = stablehlo.reshape %six : (tensor<i32>) -> tensor<1xi32>
  %counts = stablehlo.dynamic_iota %length, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  %shape = call @pair(%two, %three) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %m = stablehlo.dynamic_reshape %counts, %shape : (tensor<?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %columns = stablehlo.get_dimension_size %m, dim = 1 : (tensor<?x?xi32>) -> tensor<i32>
  check.expect_eq_const %columns, dense<3> : tensor<i32>

  %reversed = stablehlo.reverse %m, dims = [1] : tensor<?x?xi32>
  %transposed = stablehlo.transpose %reversed, dims = [1, 0] : (tensor<?x?xi32>) -> tensor<?x?xi32>
  check.expect_eq_const %transposed, dense<[[2, 5], [1, 4], [0, 3]]> : tensor<3x2xi32>

  // A dimension that turns out to be 1 is repeated.
  %ones = call @pair(%one, %one) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %row = stablehlo.real_dynamic_slice %m, %ones, %shape, %ones
      : (tensor<?x?xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %square = call @pair(%two, %two) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %rows = stablehlo.dynamic_broadcast_in_dim %row, %square, dims = [0, 1]
      : (tensor<?x?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %joined = stablehlo.concatenate %rows, %m, dim = 1 : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  check.expect_eq_const %joined, dense<[[4, 5, 0, 1, 2], [4, 5, 3, 4, 5]]> : tensor<2x5xi32>

  %less = stablehlo.negate %ones : tensor<2xi32>
  %padded = stablehlo.dynamic_pad %m, %six, %less, %ones, %ones
      : (tensor<?x?xi32>, tensor<i32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  check.expect_eq_const %padded, dense<[[6, 6, 6, 6, 6], [6, 4, 6, 5, 6], [6, 6, 6, 6, 6]]> : tensor<3x5xi32>

  %full = stablehlo.iota dim = 0 : tensor<4x3xi32>
  %cut = stablehlo.set_dimension_size %full, %two, dim = 0 : (tensor<4x3xi32>, tensor<i32>) -> !bounded
  %doubled = stablehlo.add %cut, %cut : !bounded
  %spread = stablehlo.reshape %doubled : (!bounded) -> tensor<?x1x3xi32, #stablehlo.bounds<4, ?, ?>>
  check.expect_eq_const %spread, dense<[[[0, 0, 0]], [[2, 2, 2]]]> : tensor<2x1x3xi32>
  return
}

// A loop may change the shape of what it carries.
func.func private @growth() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %seed = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %start = stablehlo.convert %seed : (tensor<1xf32>) -> tensor<?xf32>
  %0:2 = stablehlo.while(%i = %zero, %list = %start) : tensor<i32>, tensor<?xf32>
  cond {
    %two = stablehlo.constant dense<2> : tensor<i32>
    %goes_on = stablehlo.compare LT, %i, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %negated = stablehlo.negate %list : tensor<?xf32>
    %longer = stablehlo.concatenate %list, %negated, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    stablehlo.return %next, %longer : tensor<i32>, tensor<?xf32>
  }
  check.expect_eq_const %0#1, dense<[1.0, -1.0, -1.0, 1.0]> : tensor<4xf32>
  return
}

func.func @main() {
  %one = stablehlo.constant dense<1> : tensor<i32>
  call @shapes(%one) : (tensor<i32>) -> ()
  %hidden = call @hide(%one) : (tensor<i32>) -> tensor<i32>
  call @shapes(%hidden) : (tensor<i32>) -> ()
  call @growth() : () -> ()
  vector.print str "every check held\n"
  return
}
