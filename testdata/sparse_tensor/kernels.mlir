// Which entries a kernel stores. testdata/random compares the values with those of dense kernels.
#Vector = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!Vector = tensor<2000000000xf64, #Vector>
!Matrix = tensor<3x3xf64, #CSR>

#each = affine_map<(i) -> (i)>
#pairs = {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func private @show(%x: !Vector) {
  sparse_tensor.foreach in %x : !Vector do {
  ^bb0(%i: index, %value: f64):
    vector.print punctuation <open>
    vector.print %i : index punctuation <comma>
    vector.print %value : f64 punctuation <close>
  }
  vector.print punctuation <newline>
  return
}

func.func private @show_matrix(%x: !Matrix) {
  sparse_tensor.print %x : !Matrix
  return
}

func.func private @vectors() {
  %a_list = arith.constant sparse<[[1], [5], [1999999999]], [1.0, 2.0, 0x7FF0000000000000]> : tensor<2000000000xf64>
  %b_list = arith.constant sparse<[[5], [7]], [-2.0, 4.0]> : tensor<2000000000xf64>
  %a = sparse_tensor.convert %a_list : tensor<2000000000xf64> to !Vector
  %b = sparse_tensor.convert %b_list : tensor<2000000000xf64> to !Vector
  %empty = tensor.empty() : !Vector

  // A sum that cancels is still stored.
  %sum = arith.addf %a, %b : !Vector
  call @show(%sum) : (!Vector) -> ()

  // Infinity times an element that is not stored is nothing.
  %mixed = linalg.generic #pairs ins(%a, %b : !Vector, !Vector) outs(%empty : !Vector) {
  ^bb0(%x: f64, %y: f64, %out: f64):
    %product = arith.mulf %x, %y : f64
    %result = arith.addf %product, %x : f64
    linalg.yield %result : f64
  } -> !Vector
  call @show(%mixed) : (!Vector) -> ()

  %only_one = linalg.generic #pairs ins(%a, %b : !Vector, !Vector) outs(%empty : !Vector) {
  ^bb0(%x: f64, %y: f64, %out: f64):
    %result = sparse_tensor.binary %x, %y : f64, f64 to f64 overlap = {} left = identity right = {
    ^bb0(%right: f64):
      %negative = arith.negf %right : f64
      sparse_tensor.yield %negative : f64
    }
    linalg.yield %result : f64
  } -> !Vector
  call @show(%only_one) : (!Vector) -> ()

  %later = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%a : !Vector) outs(%empty : !Vector) {
  ^bb0(%x: f64, %out: f64):
    %i = linalg.index 0 : index
    %result = sparse_tensor.select %x : f64 {
    ^bb0(%value: f64):
      %c1 = arith.constant 1 : index
      %keep = arith.cmpi ugt, %i, %c1 : index
      sparse_tensor.yield %keep : i1
    }
    linalg.yield %result : f64
  } -> !Vector
  call @show(%later) : (!Vector) -> ()
  return
}

func.func @main() {
  call @vectors() : () -> ()

  %dense = arith.constant dense<[[0.0, 2.0, 1.0], [0.0, 0.0, 0.0], [3.0, 0.0, 4.0]]> : tensor<3x3xf64>
  %a = sparse_tensor.convert %dense : tensor<3x3xf64> to !Matrix
  %empty = tensor.empty() : !Matrix

  // Shortest paths of two steps.
  %far = arith.constant 0x7FF0000000000000 : f64
  %paths = linalg.generic #product ins(%a, %a : !Matrix, !Matrix) outs(%empty : !Matrix) {
  ^bb0(%x: f64, %y: f64, %out: f64):
    %length = sparse_tensor.binary %x, %y : f64, f64 to f64 overlap = {
    ^bb0(%first: f64, %second: f64):
      %both = arith.addf %first, %second : f64
      sparse_tensor.yield %both : f64
    } left = {} right = {}
    %least = sparse_tensor.reduce %length, %out, %far : f64 {
    ^bb0(%p: f64, %q: f64):
      %shorter = arith.minimumf %p, %q : f64
      sparse_tensor.yield %shorter : f64
    }
    linalg.yield %least : f64
  } -> !Matrix
  call @show_matrix(%paths) : (!Matrix) -> ()

  // A dense product, added only where the output has entries.
  %sampled = linalg.generic #product ins(%dense, %dense : tensor<3x3xf64>, tensor<3x3xf64>) outs(%a : !Matrix) {
  ^bb0(%x: f64, %y: f64, %out: f64):
    %term = sparse_tensor.unary %out : f64 to f64 present = {
    ^bb0(%old: f64):
      %product = arith.mulf %x, %y : f64
      sparse_tensor.yield %product : f64
    } absent = {}
    %zero = arith.constant 0.0 : f64
    %total = sparse_tensor.reduce %out, %term, %zero : f64 {
    ^bb0(%p: f64, %q: f64):
      %next = arith.addf %p, %q : f64
      sparse_tensor.yield %next : f64
    }
    linalg.yield %total : f64
  } -> !Matrix
  call @show_matrix(%sampled) : (!Matrix) -> ()

  // A product that is added to an output with other entries.
  %corner_list = arith.constant sparse<[[1, 1], [2, 2]], [10.0, 100.0]> : tensor<3x3xf64>
  %corner = sparse_tensor.convert %corner_list : tensor<3x3xf64> to !Matrix
  %square = linalg.matmul ins(%a, %a : !Matrix, !Matrix) outs(%corner : !Matrix) -> !Matrix
  call @show_matrix(%square) : (!Matrix) -> ()
  return
}
