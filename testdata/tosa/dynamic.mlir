// Sizes that are known only at run time, results with no rank, and shapes that are computed.

func.func private @printMemrefI32(tensor<*xi32>)

func.func @broadcast(%x: tensor<?x?xi32>, %y: tensor<?x?xi32>) -> tensor<*xi32> {
  %sum = tosa.add %x, %y : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<*xi32>
  %turned = tosa.transpose %sum {perms = array<i32: 1, 0>} : (tensor<*xi32>) -> tensor<*xi32>
  return %turned : tensor<*xi32>
}

// The first half of the columns, rounded up, as one row.
func.func @first_half(%x: tensor<?x?xi32>) -> tensor<*xi32> {
  %rows = tosa.dim %x {axis = 0 : i32} : (tensor<?x?xi32>) -> !tosa.shape<1>
  %columns = tosa.dim %x {axis = 1 : i32} : (tensor<?x?xi32>) -> !tosa.shape<1>
  %one = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %two = tosa.exp2_shape %one : (!tosa.shape<1>) -> !tosa.shape<1>
  %half = tosa.div_ceil_shape %columns, %two : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %size = tosa.concat_shape %rows, %half : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %start = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %part = tosa.slice %x, %start, %size : (tensor<?x?xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x?xi32>
  %count = tosa.mul_shape %rows, %half : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %row = tosa.reshape %part, %count : (tensor<?x?xi32>, !tosa.shape<1>) -> tensor<*xi32>
  return %row : tensor<*xi32>
}

// The logarithms of 5 are 2 and 3, which pad the two ends.
func.func @logarithms(%x: tensor<1xi32>) -> tensor<*xi32> {
  %numbers = tosa.const_shape {values = dense<[9, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %one = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %five = tosa.slice_shape %numbers, %one, %one : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  %low = tosa.log2_floor_shape %five : (!tosa.shape<1>) -> !tosa.shape<1>
  %high = tosa.log2_ceil_shape %five : (!tosa.shape<1>) -> !tosa.shape<1>
  %padding = tosa.concat_shape %low, %high : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %padded = tosa.pad %x, %padding, %one : (tensor<1xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<*xi32>
  return %padded : tensor<*xi32>
}

func.func @main() {
  %column = arith.constant dense<[[10], [20]]> : tensor<2x1xi32>
  %row = arith.constant dense<[[1, 2, 3]]> : tensor<1x3xi32>
  %x = tensor.cast %column : tensor<2x1xi32> to tensor<?x?xi32>
  %y = tensor.cast %row : tensor<1x3xi32> to tensor<?x?xi32>
  %sums = call @broadcast(%x, %y) : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<*xi32>
  call @printMemrefI32(%sums) : (tensor<*xi32>) -> ()

  %matrix = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %z = tensor.cast %matrix : tensor<2x3xi32> to tensor<?x?xi32>
  %half = call @first_half(%z) : (tensor<?x?xi32>) -> tensor<*xi32>
  call @printMemrefI32(%half) : (tensor<*xi32>) -> ()

  %seven = arith.constant dense<7> : tensor<1xi32>
  %padded = call @logarithms(%seven) : (tensor<1xi32>) -> tensor<*xi32>
  call @printMemrefI32(%padded) : (tensor<*xi32>) -> ()
  return
}
