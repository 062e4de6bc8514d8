// Ops that make tensors, with sizes that are known only at run time.
func.func private @show(%t: tensor<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xi32>
  vector.print %rows : index
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = tensor.extract %t[%i, %j] : tensor<?x?xi32>
      vector.print %x : i32 punctuation <comma>
    }
    vector.print
  }
  return
}

func.func @build(%n: index) {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %nine = arith.constant 9 : i32
  %counted = tensor.generate %n, %n {
  ^bb0(%i: index, %j: index):
    %start = arith.muli %i, %n : index
    %position = arith.addi %start, %j : index
    %x = arith.index_cast %position : index to i32
    tensor.yield %x : i32
  } : tensor<?x?xi32>
  %sevens = tensor.splat %seven[%n] : tensor<?x1xi32>
  %listed = tensor.from_elements %nine, %seven, %seven, %nine : tensor<2x2xi32>
  %none = tensor.empty(%n) : tensor<?x0xi32>
  %joined = tensor.concat dim(1) %listed, %sevens, %counted, %none
      : (tensor<2x2xi32>, tensor<?x1xi32>, tensor<?x?xi32>, tensor<?x0xi32>) -> tensor<?x?xi32>
  call @show(%joined) : (tensor<?x?xi32>) -> ()

  %uniform = tensor.pad %counted low[1, 0] high[0, %n] {
  ^bb0(%i: index, %j: index):
    %minus = arith.constant -1 : i32
    tensor.yield %minus : i32
  } : tensor<?x?xi32> to tensor<?x?xi32>
  call @show(%uniform) : (tensor<?x?xi32>) -> ()

  // The region would divide by zero for an element of the source.
  %divided = tensor.pad %sevens low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %distance = arith.subi %j, %c1 : index
    %divisor = arith.index_cast %distance : index to i32
    %x = arith.divsi %nine, %divisor : i32
    tensor.yield %x : i32
  } : tensor<?x1xi32> to tensor<?x4xi32>
  %bordered = tensor.cast %divided : tensor<?x4xi32> to tensor<?x?xi32>
  call @show(%bordered) : (tensor<?x?xi32>) -> ()

  %floats = arith.constant dense<[[1.0, -2.0]]> : tensor<1x2xf32>
  %bits = tensor.bitcast %floats : tensor<1x2xf32> to tensor<?x?xi32>
  call @show(%bits) : (tensor<?x?xi32>) -> ()

  %table = arith.constant dense<[[10, 11, 12], [20, 21, 22]]> : tensor<2x3xi32>
  %picks = arith.constant dense<[[2], [0]]> : tensor<2x1xi8>
  %columns = tensor.gather %table[%picks] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xi8>) -> tensor<2x2xi32>
  %gathered = tensor.cast %columns : tensor<2x2xi32> to tensor<?x?xi32>
  call @show(%gathered) : (tensor<?x?xi32>) -> ()

  %slices = tensor.expand_shape %counted [[0], [1, 2]] output_shape [%n, %n, 1] : tensor<?x?xi32> into tensor<?x?x1xi32>
  %known = tensor.cast %slices : tensor<?x?x1xi32> to tensor<2x2x1xi32>
  %updated = tensor.scatter %known into %table[%picks] scatter_dims([1]) unique
      : (tensor<2x2x1xi32>, tensor<2x3xi32>, tensor<2x1xi8>) -> tensor<2x3xi32>
  %scattered = tensor.cast %updated : tensor<2x3xi32> to tensor<?x?xi32>
  call @show(%scattered) : (tensor<?x?xi32>) -> ()
  return
}

func.func @main() {
  %two = arith.constant 2 : index
  call @build(%two) : (index) -> ()
  return
}
