// Broadcasting by static and dynamic sizes, and the constants of chlo.
func.func @add(%x: tensor<?x?xf32>, %y: tensor<?xf32>) -> tensor<?x?xf32> {
  %sum = chlo.broadcast_add %x, %y : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  return %sum : tensor<?x?xf32>
}

// The sizes come from memory, so that they stay dynamic.
memref.global "private" @sizes : memref<2xindex> = dense<[1, 3]>

func.func @main() {
  %matrix = chlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %column = chlo.constant dense<[10, 0]> : tensor<2xi32>
  %row = chlo.constant dense<[[1, 5, 3]]> : tensor<1x3xi32>
  %seven = chlo.constant dense<7> : tensor<i32>

  %quotient = chlo.broadcast_divide %matrix, %column {broadcast_dimensions = array<i64: 0>} : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %quotient, dense<[[0, 0, 0], [-1, -1, -1]]> : tensor<2x3xi32>
  %less = chlo.broadcast_compare %row, %matrix {comparison_direction = #chlo<comparison_direction LT>} : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi1>
  %chosen = chlo.broadcast_select %less, %seven, %row : (tensor<2x3xi1>, tensor<i32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %chosen, dense<[[1, 5, 3], [7, 5, 7]]> : tensor<2x3xi32>

  %two = "chlo.constant_like"(%column) {value = 2.0 : f32} : (tensor<2xi32>) -> tensor<2xf32>
  %half = chlo.constant dense<0.5> : tensor<f32>
  %z = chlo.broadcast_complex %two, %half : (tensor<2xf32>, tensor<f32>) -> tensor<2xcomplex<f32>>
  %same = "chlo.constant_like"(%z) {value = #complex.number<:f32 2.0, 0.5> : complex<f32>} : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  check.expect_eq %z, %same : tensor<2xcomplex<f32>>

  %first = arith.constant 0 : index
  %second = arith.constant 1 : index
  %sizes = memref.get_global @sizes : memref<2xindex>
  %one = memref.load %sizes[%first] : memref<2xindex>
  %three = memref.load %sizes[%second] : memref<2xindex>
  %numbers = chlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]> : tensor<3x3xf32>
  %tall = tensor.extract_slice %numbers[0, 0] [%three, %one] [1, 1] : tensor<3x3xf32> to tensor<?x?xf32>
  %long = tensor.extract_slice %numbers[0, 0] [1, %three] [1, 1] : tensor<3x3xf32> to tensor<?xf32>
  %short = tensor.extract_slice %numbers[2, 2] [1, %one] [1, 1] : tensor<3x3xf32> to tensor<?xf32>
  %outer = func.call @add(%tall, %long) : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  %shifted = func.call @add(%outer, %short) : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  %static = stablehlo.convert %shifted : (tensor<?x?xf32>) -> tensor<3x3xf32>
  check.expect_eq_const %static, dense<[[11.0, 12.0, 13.0], [14.0, 15.0, 16.0], [17.0, 18.0, 19.0]]> : tensor<3x3xf32>

  vector.print str "checked\n"
  return
}
