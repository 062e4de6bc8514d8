// irc: --passes=tile-linalg,cse,dce
// Each factor is extended once, and the product is then one of i32.
!F = tensor<32x32xi16>
!C = tensor<32x32xi32>
func.func @halves(%a: !F, %b: !F, %c: !C) -> !C {
  %r = linalg.matmul ins(%a, %b : !F, !F) outs(%c : !C) -> !C
  return %r : !C
}
