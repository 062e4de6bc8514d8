// Residual blocks of a padded 3x3 convolution and a ReLU.
!X = tensor<1x56x56x64xf32>
!W = tensor<3x3x64x64xf32>
func.func @block(%x: !X, %w: !W) -> !X {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %row: index, %column: index, %channel: index):
    tensor.yield %zero : f32
  } : !X to tensor<1x58x58x64xf32>
  %empty = tensor.empty() : !X
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !X) -> !X
  %sums = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<1x58x58x64xf32>, !W) outs(%zeros : !X) -> !X
  %active = arith.maximumf %sums, %zeros : !X
  %result = arith.addf %active, %x : !X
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
  %x_count = arith.constant 200704 : index
  %x_any = call @noise(%x_count) : (index) -> tensor<?xf32>
  %x_flat = tensor.cast %x_any : tensor<?xf32> to tensor<200704xf32>
  %x = tensor.expand_shape %x_flat [[0, 1, 2, 3]] output_shape [1, 56, 56, 64] : tensor<200704xf32> into !X
  %w_count = arith.constant 36864 : index
  %w_any = call @noise(%w_count) : (index) -> tensor<?xf32>
  %w_flat = tensor.cast %w_any : tensor<?xf32> to tensor<36864xf32>
  %w = tensor.expand_shape %w_flat [[0, 1, 2, 3]] output_shape [3, 3, 64, 64] : tensor<36864xf32> into !W
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %layers = arith.constant 12 : index
  %last = scf.for %layer = %c0 to %layers step %c1 iter_args(%current = %x) -> !X {
    %next = func.call @block(%current, %w) : (!X, !W) -> !X
    scf.yield %next : !X
  }
  %element = tensor.extract %last[%c0, %c1, %c1, %c1] : !X
  vector.print %element : f32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
