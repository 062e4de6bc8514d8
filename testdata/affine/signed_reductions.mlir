// Reductions of signed and unsigned integers.
func.func @main() {
  %s = arith.constant dense<[3, -7, 5]> : tensor<3xi32>
  %signed = tensor.bitcast %s : tensor<3xi32> to tensor<3xsi32>
  %unsigned = tensor.bitcast %s : tensor<3xi32> to tensor<3xui32>
  %r:4 = affine.parallel (%i) = (0) to (3) reduce ("mins", "maxs", "maxu", "addi") -> (si32, si32, ui32, ui32) {
    %x = tensor.extract %signed[%i] : tensor<3xsi32>
    %y = tensor.extract %unsigned[%i] : tensor<3xui32>
    affine.yield %x, %x, %y, %y : si32, si32, ui32, ui32
  }
  vector.print %r#0 : si32
  vector.print %r#1 : si32
  vector.print %r#2 : ui32
  vector.print %r#3 : ui32
  return
}
