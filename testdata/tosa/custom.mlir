// One function of the host serves a custom operator at two sizes.

func.func @run() {
  %x = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %y = tosa.custom %x {domain_name = "acme", operator_name = "scale", implementation_attrs = "3"}
      : (tensor<3xi32>) -> tensor<3xi32>
  %sum = tosa.reduce_sum %y {axis = 0 : i32} : (tensor<3xi32>) -> tensor<1xi32>
  %z = tosa.custom %sum {domain_name = "acme", operator_name = "scale", implementation_attrs = ""}
      : (tensor<1xi32>) -> tensor<1xi32>

  %first = arith.constant 0 : index
  %number = tensor.extract %z[%first] : tensor<1xi32>
  vector.print %number : i32
  return
}
