// Tensors in the reductions of an scf.parallel.
// cc: -fsanitize=address
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : index
  %start = arith.constant dense<[10, 20]> : tensor<2xindex>
  %sums = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c2) step (%c1, %c1) init (%start) -> tensor<2xindex> {
    %point = tensor.from_elements %i, %c2 : tensor<2xindex>
    scf.reduce(%point : tensor<2xindex>) {
    ^bb0(%x: tensor<2xindex>, %y: tensor<2xindex>):
      %sum = arith.addi %x, %y : tensor<2xindex>
      scf.reduce.return %sum : tensor<2xindex>
    }
  }
  %v = vector.transfer_read %sums[%c0], %zero : tensor<2xindex>, vector<2xindex>
  vector.print %v : vector<2xindex>

  // The body's tensor must last until the reduction has read it.
  %total = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%zero) -> index {
    %changed = tensor.insert %c1 into %start[%i] : tensor<2xindex>
    scf.reduce(%i : index) {
    ^bb0(%x: index, %y: index):
      %first = tensor.extract %changed[%c0] : tensor<2xindex>
      %sum = arith.addi %x, %first : index
      scf.reduce.return %sum : index
    }
  }
  vector.print %total : index
  return
}
