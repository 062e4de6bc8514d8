// Transposes that are large enough to be done in blocks, of elements of each width.
func.func @turn(%a: tensor<20x24xf64>, %b: tensor<20x24xi32>, %c: tensor<20x24xi16>)
    -> (tensor<24x20xf64>, tensor<24x20xi32>, tensor<24x20xi16>) attributes {no_inline} {
  %for_a = tensor.empty() : tensor<24x20xf64>
  %for_b = tensor.empty() : tensor<24x20xi32>
  %for_c = tensor.empty() : tensor<24x20xi16>
  %x = linalg.transpose ins(%a : tensor<20x24xf64>) outs(%for_a : tensor<24x20xf64>) permutation = [1, 0]
  %y = linalg.transpose ins(%b : tensor<20x24xi32>) outs(%for_b : tensor<24x20xi32>) permutation = [1, 0]
  %z = linalg.transpose ins(%c : tensor<20x24xi16>) outs(%for_c : tensor<24x20xi16>) permutation = [1, 0]
  return %x, %y, %z : tensor<24x20xf64>, tensor<24x20xi32>, tensor<24x20xi16>
}

func.func @main() {
  %hundred = arith.constant 100 : index
  %b = tensor.generate {
  ^bb0(%i: index, %j: index):
    %row = arith.muli %i, %hundred : index
    %position = arith.addi %row, %j : index
    %number = arith.index_cast %position : index to i32
    tensor.yield %number : i32
  } : tensor<20x24xi32>
  %a = arith.sitofp %b : tensor<20x24xi32> to tensor<20x24xf64>
  %c = arith.trunci %b : tensor<20x24xi32> to tensor<20x24xi16>
  %x, %y, %z = call @turn(%a, %b, %c) : (tensor<20x24xf64>, tensor<20x24xi32>, tensor<20x24xi16>)
      -> (tensor<24x20xf64>, tensor<24x20xi32>, tensor<24x20xi16>)
  %i = arith.constant 23 : index
  %j = arith.constant 17 : index
  %wide = tensor.extract %x[%i, %j] : tensor<24x20xf64>
  %word = tensor.extract %y[%i, %j] : tensor<24x20xi32>
  %narrow = tensor.extract %z[%i, %j] : tensor<24x20xi16>
  vector.print %wide : f64
  vector.print %word : i32
  vector.print %narrow : i16
  return
}
