// irc: --passes=fuse-elementwise,tile-linalg,canonicalize,cse,dce --fp=fast
// omit: arith.constant [0-9-]+ : index

// One kernel, which takes 16 rows at a time. The maxima and the sums have room for those alone.
!S = tensor<512x256xf32>
func.func @softmax(%x: !S) -> !S {
  %empty = tensor.empty() : !S
  %y = linalg.softmax dimension(1) ins(%x : !S) outs(%empty : !S) -> !S
  return %y : !S
}

// The scores exist for one block of queries at a time.
!Q = tensor<2048x64xf32>
!K = tensor<64x2048xf32>
!Scores = tensor<2048x2048xf32>
func.func @attention(%q: !Q, %k: !K, %v: !Q) -> !Q {
  %no_scores = arith.constant dense<0.0> : !Scores
  %scores = linalg.matmul ins(%q, %k : !Q, !K) outs(%no_scores : !Scores) -> !Scores
  %squares = arith.mulf %scores, %scores : !Scores
  %zeros = arith.constant dense<0.0> : !Q
  %mixed = linalg.matmul ins(%squares, %v : !Scores, !Q) outs(%zeros : !Q) -> !Q
  return %mixed : !Q
}

// Each tile of the pooling needs two more rows of what is padded, and only the frame around them is filled.
!Image = tensor<1x128x128x16xf32>
!Padded = tensor<1x130x130x16xf32>
func.func @padded_pooling(%x: !Image) -> !Image {
  %zero = arith.constant 0.0 : f32
  %negated = arith.negf %x : !Image
  %padded = tensor.pad %negated low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : !Image to !Padded
  %window = tensor.empty() : tensor<3x1xf32>
  %zeros = arith.constant dense<0.0> : !Image
  %y = linalg.pooling_nhwc_sum {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>}
    ins(%padded, %window : !Padded, tensor<3x1xf32>) outs(%zeros : !Image) -> !Image
  return %y : !Image
}

// The second op reads the next tile's rows of a buffer that is kept, so the two stay apart.
!M = memref<1024x256xf32>
func.func @reads_ahead(%a: !M {llvm.noalias}, %b: !M {llvm.noalias}, %c: memref<1023x256xf32> {llvm.noalias}) {
  linalg.negf ins(%a : !M) outs(%b : !M)
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + 1, j)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]} ins(%b : !M) outs(%c : memref<1023x256xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
