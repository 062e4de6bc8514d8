// Loops, conditionals and variables.

tosa.variable @total : tensor<2xi32>

// Gives the total from before it was added to.
func.func @accumulate(%x: tensor<2xi32>) -> tensor<2xi32> {
  %old = tosa.variable_read @total : tensor<2xi32>
  %new = tosa.add %old, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  tosa.variable_write @total, %new : tensor<2xi32>
  return %old : tensor<2xi32>
}

// Doubles on the steps after the first, and negates on that.
func.func @steps(%x: tensor<2xi32>, %count: tensor<i32>) -> tensor<2xi32> {
  %zero = "tosa.const"() {values = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r:2 = tosa.while_loop (%i = %zero, %y = %x) : (tensor<i32>, tensor<2xi32>) -> (tensor<i32>, tensor<?xi32>) {
    %goes_on = tosa.greater %count, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %goes_on : tensor<i1>
  } do {
  ^bb0(%i: tensor<i32>, %y: tensor<2xi32>):
    %is_later = tosa.greater %i, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %next = tosa.cond_if %is_later (%z = %y) : tensor<i1> (tensor<2xi32>) -> tensor<2xi32> {
    ^bb0(%z: tensor<2xi32>):
      %doubled = tosa.add %z, %z : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      tosa.yield %doubled : tensor<2xi32>
    } else {
    ^bb0(%z: tensor<2xi32>):
      %negated = tosa.sub %zero, %z : (tensor<i32>, tensor<2xi32>) -> tensor<2xi32>
      tosa.yield %negated : tensor<2xi32>
    }
    %j = tosa.add %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %j, %next : tensor<i32>, tensor<2xi32>
  }
  %result = tosa.identity %r#1 : (tensor<?xi32>) -> tensor<2xi32>
  return %result : tensor<2xi32>
}

func.func @main() {
  %x = arith.constant dense<[1, -2]> : tensor<2xi32>
  %first = call @accumulate(%x) : (tensor<2xi32>) -> tensor<2xi32>
  %second = call @accumulate(%x) : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %first, dense<0> : tensor<2xi32>
  check.expect_eq_const %second, dense<[1, -2]> : tensor<2xi32>

  %four = arith.constant dense<4> : tensor<i32>
  %y = call @steps(%x, %four) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %y, dense<[-8, 16]> : tensor<2xi32>
  vector.print str "passed\n"
  return
}
