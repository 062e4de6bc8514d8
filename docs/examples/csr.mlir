#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32}>
!Matrix = tensor<?x?xf64, #CSR>

func.func @square(%a: !Matrix) -> !Matrix {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : !Matrix
  %empty = tensor.empty(%n, %n) : !Matrix
  %product = linalg.matmul ins(%a, %a : !Matrix, !Matrix) outs(%empty : !Matrix) -> !Matrix
  return %product : !Matrix
}
