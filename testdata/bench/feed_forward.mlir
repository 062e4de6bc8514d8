// A transformer's feed-forward layers: two matrix products, the first by transposed weights, around a tanh.
!X = tensor<256x256xf32>
!W = tensor<1024x256xf32>
!H = tensor<256x1024xf32>
func.func @layer(%x: !X, %w: !W) -> !X {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !H
  %transposed = linalg.transpose ins(%w : !W) outs(%empty : !H) permutation = [1, 0]
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !H) -> !H
  %sums = linalg.matmul ins(%x, %transposed : !X, !H) outs(%zeros : !H) -> !H
  %hidden = math.tanh %sums : !H
  %result = linalg.matmul ins(%hidden, %w : !H, !W) outs(%x : !X) -> !X
  return %result : !X
}

// Small values that depend on the position.
func.func private @noise(%count: index) -> tensor<?xf32> {
  %empty = tensor.empty(%count) : tensor<?xf32>
  %values = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<?xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %0 = affine.apply affine_map<(i) -> ((i * 37) mod 127 - 62)>(%i)
    %1 = arith.index_cast %0 : index to i32
    %2 = arith.sitofp %1 : i32 to f32
    %scale = arith.constant 0.001 : f32
    %3 = arith.mulf %2, %scale : f32
    linalg.yield %3 : f32
  } -> tensor<?xf32>
  return %values : tensor<?xf32>
}

func.func @main() -> i32 {
  %x_count = arith.constant 65536 : index
  %x_any = call @noise(%x_count) : (index) -> tensor<?xf32>
  %x_flat = tensor.cast %x_any : tensor<?xf32> to tensor<65536xf32>
  %x = tensor.expand_shape %x_flat [[0, 1]] output_shape [256, 256] : tensor<65536xf32> into !X
  %w_count = arith.constant 262144 : index
  %w_any = call @noise(%w_count) : (index) -> tensor<?xf32>
  %w_flat = tensor.cast %w_any : tensor<?xf32> to tensor<262144xf32>
  %w = tensor.expand_shape %w_flat [[0, 1]] output_shape [1024, 256] : tensor<262144xf32> into !W
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %layers = arith.constant 6 : index
  %last = scf.for %layer = %c0 to %layers step %c1 iter_args(%current = %x) -> !X {
    %next = func.call @layer(%current, %w) : (!X, !W) -> !X
    scf.yield %next : !X
  }
  %element = tensor.extract %last[%c1, %c1] : !X
  vector.print %element : f32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
