// A reducer may hold calls, loops, branches, tensors of any shape, and values from outside. Every check must hold.
func.func private @gcd(%x: tensor<i32>, %y: tensor<i32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.while(%a = %x, %b = %y) : tensor<i32>, tensor<i32>
  cond {
    %goes_on = stablehlo.compare NE, %b, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %rest = stablehlo.remainder %a, %b : tensor<i32>
    stablehlo.return %b, %rest : tensor<i32>, tensor<i32>
  }
  return %0#0 : tensor<i32>
}

// Public, so it keeps its tensors.
func.func @sum(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> attributes {no_inline} {
  %0 = stablehlo.add %x, %y : tensor<f32>
  return %0 : tensor<f32>
}

func.func @reductions(%numbers: tensor<2x3xi32>, %takes_gcd: tensor<i1>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %divisors = stablehlo.reduce(%numbers init: %zero) across dimensions = [1]
      : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  reducer(%a: tensor<i32>, %b: tensor<i32>) {
    %0 = "stablehlo.if"(%takes_gcd) ({
      %gcd = func.call @gcd(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      stablehlo.return %gcd : tensor<i32>
    }, {
      stablehlo.return %zero : tensor<i32>
    }) : (tensor<i1>) -> tensor<i32>
    stablehlo.return %0 : tensor<i32>
  }
  check.expect_eq_const %divisors, dense<[6, 7]> : tensor<2xi32>

  %floats = stablehlo.convert %numbers : (tensor<2x3xi32>) -> tensor<2x3xf32>
  %none = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%floats init: %none) across dimensions = [0]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
  reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %copies = stablehlo.broadcast %b, sizes = [4] : (tensor<f32>) -> tensor<4xf32>
    %last = stablehlo.slice %copies [3:4] : (tensor<4xf32>) -> tensor<1xf32>
    %again = stablehlo.reshape %last : (tensor<1xf32>) -> tensor<f32>
    %0 = func.call @sum(%a, %again) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    stablehlo.return %0 : tensor<f32>
  }
  check.expect_eq_const %sums, dense<[26.0, 67.0, 51.0]> : tensor<3xf32>
  return
}

func.func @main() {
  %numbers = stablehlo.constant dense<[[12, 18, 30], [14, 49, 21]]> : tensor<2x3xi32>
  %yes = stablehlo.constant dense<true> : tensor<i1>
  call @reductions(%numbers, %yes) : (tensor<2x3xi32>, tensor<i1>) -> ()
  vector.print str "every check held\n"
  return
}
