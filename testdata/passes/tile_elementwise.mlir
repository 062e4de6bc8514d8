// irc: --passes=tile-linalg,cse,dce
!M = memref<16x32xf32>

// The two loops merge into one, and both ops share a kernel.
func.func @contiguous(%a: !M {llvm.noalias}, %b: !M {llvm.noalias}, %c: !M {llvm.noalias}) {
  linalg.negf ins(%a : !M) outs(%b : !M)
  linalg.negf ins(%a : !M) outs(%c : !M)
  return
}

func.func @may_overlap(%a: !M, %b: !M) {
  linalg.negf ins(%a : !M) outs(%b : !M)
  return
}

func.func @order_of_the_output(%row: memref<32xf32> {llvm.noalias}, %m: !M {llvm.noalias}) {
  linalg.generic {indexing_maps = [affine_map<(j, i) -> (j)>, affine_map<(j, i) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]} ins(%row : memref<32xf32>) outs(%m : !M) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

// An op that reads each element just before writing it needs no test for overlap.
func.func @in_place(%m: memref<1024x1024xf32>) {
  linalg.negf ins(%m : memref<1024x1024xf32>) outs(%m : memref<1024x1024xf32>)
  return
}
