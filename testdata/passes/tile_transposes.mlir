// irc: --passes=tile-linalg,cse,dce
func.func @words(%a: memref<128x32xf32> {llvm.noalias}, %b: memref<32x128xf32> {llvm.noalias}) {
  linalg.transpose ins(%a : memref<128x32xf32>) outs(%b : memref<32x128xf32>) permutation = [1, 0]
  return
}

func.func @bytes(%a: memref<128x32xi8> {llvm.noalias}, %b: memref<32x128xi8> {llvm.noalias}) {
  linalg.transpose ins(%a : memref<128x32xi8>) outs(%b : memref<32x128xi8>) permutation = [1, 0]
  return
}
