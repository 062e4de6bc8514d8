// irc: --in-place
// cc: -DIRC_FAIL=stop
func.func @append(%cache: tensor<3x2xi32> {tf.aliasing_output = 1 : i32}, %row: tensor<2xi32>, %at: index)
    -> (tensor<2xi32>, tensor<3x2xi32>) {
  %old = tensor.extract_slice %cache[%at, 0] [1, 2] [1, 1] : tensor<3x2xi32> to tensor<2xi32>
  %new = tensor.insert_slice %row into %cache[%at, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<3x2xi32>
  return %old, %new : tensor<2xi32>, tensor<3x2xi32>
}

func.func @swap(%a: tensor<2xi32> {tf.aliasing_output = 0 : i32}, %b: tensor<2xi32> {tf.aliasing_output = 1 : i32})
    -> (tensor<2xi32>, tensor<2xi32>) {
  return %b, %a : tensor<2xi32>, tensor<2xi32>
}

// The result is no update of the donor, but has its type.
func.func @add(%x: tensor<2xi32>, %y: tensor<2xi32>, %spare: tensor<2xi32> {jax.buffer_donor = true}) -> tensor<2xi32> {
  %sum = arith.addi %x, %y : tensor<2xi32>
  return %sum : tensor<2xi32>
}

// Within the module, tensors stay values.
func.func @add_twice(%x: tensor<2xi32>) -> tensor<2xi32> {
  %twice = func.call @add(%x, %x, %x) : (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %thrice = func.call @add(%twice, %x, %x) : (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %thrice : tensor<2xi32>
}

func.func @count_up(%t: tensor<?xi32> {bufferization.writable = true}, %first: memref<?xi32, strided<[?], offset: ?>>)
    -> tensor<?xi32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = tensor.dim %t, %zero : tensor<?xi32>
  %end:2 = scf.while (%i = %zero, %u = %t) : (index, tensor<?xi32>) -> (tensor<?xi32>, index) {
    %goes_on = arith.cmpi ult, %i, %size : index
    scf.condition(%goes_on) %u, %i : tensor<?xi32>, index
  } do {
  ^bb0(%u: tensor<?xi32>, %i: index):
    %start = memref.load %first[%zero] : memref<?xi32, strided<[?], offset: ?>>
    %step = arith.index_cast %i : index to i32
    %number = arith.addi %start, %step : i32
    %v = tensor.insert %number into %u[%i] : tensor<?xi32>
    %next = arith.addi %i, %one : index
    scf.yield %next, %v : index, tensor<?xi32>
  }
  return %end#0 : tensor<?xi32>
}

// A result whose size may be another cannot go in the argument.
func.func @grow(%t: tensor<?xi32> {tf.aliasing_output = 0 : i32}) -> tensor<?xi32> {
  %both = tensor.concat dim(0) %t, %t : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %both : tensor<?xi32>
}
