// irc: --passes=tile-linalg,cse,dce
func.func @call_among_arithmetic(%m: memref<256xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<256xf32>) {
  ^bb0(%x: f32):
    %square = arith.mulf %x, %x : f32
    %cube = arith.mulf %square, %x : f32
    %inner = arith.addf %cube, %x : f32
    %tanh = math.tanh %inner : f32
    %scaled = arith.mulf %tanh, %x : f32
    %shifted = arith.addf %scaled, %x : f32
    %r = arith.mulf %shifted, %shifted : f32
    linalg.yield %r : f32
  }
  return
}

!M = memref<32x32xf32>
func.func @in_an_activation(%a: !M {llvm.noalias}, %m: !M {llvm.noalias}) {
  linalg.matmul ins(%a, %a : !M, !M) outs(%m : !M)
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
    outs(%m : !M) {
  ^bb0(%x: f32):
    %square = arith.mulf %x, %x : f32
    %cube = arith.mulf %square, %x : f32
    %inner = arith.addf %cube, %x : f32
    %tanh = math.tanh %inner : f32
    %scaled = arith.mulf %tanh, %x : f32
    %shifted = arith.addf %scaled, %x : f32
    %r = arith.mulf %shifted, %shifted : f32
    linalg.yield %r : f32
  }
  return
}
