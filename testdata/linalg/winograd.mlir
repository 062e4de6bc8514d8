// Each Winograd convolution must give the same whole numbers as the direct one. Each function prints the direct
// result's last element, and then the largest difference, rounded.
// not on pcc: it loses a parameter, and stops
#tiles = affine_map<(a, b, y, x, n, f, c) -> (a, b, y, x, n, c)>
#filter = affine_map<(a, b, y, x, n, f, c) -> (a, b, c, f)>
#products = affine_map<(a, b, y, x, n, f, c) -> (a, b, y, x, n, f)>

func.func @pattern(%n: index, %h: index, %w: index) -> tensor<?x?x?x2xf64> {
  %0 = tensor.generate %n, %h, %w {
  ^bb0(%i: index, %y: index, %x: index, %c: index):
    %value = affine.apply affine_map<(i, y, x, c) -> ((i * 2 + y * 7 + x * 3 + c * 5) mod 11)>(%i, %y, %x, %c)
    %integer = arith.index_cast %value : index to i32
    %float = arith.sitofp %integer : i32 to f64
    tensor.yield %float : f64
  } : tensor<?x?x?x2xf64>
  return %0 : tensor<?x?x?x2xf64>
}

func.func @compare(%image: tensor<?x?x?x2xf64>, %filter: tensor<?x?x?x2xf64>, %got: tensor<1x4x4x1xf64>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %zeros = arith.constant dense<0.0> : tensor<1x4x4x1xf64>
  %zero = arith.constant dense<0.0> : tensor<f64>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<?x?x?x2xf64>, tensor<?x?x?x2xf64>)
      outs(%zeros : tensor<1x4x4x1xf64>) -> tensor<1x4x4x1xf64>
  %last = tensor.extract %direct[%c0, %c3, %c3, %c0] : tensor<1x4x4x1xf64>
  vector.print %last : f64
  %difference = arith.subf %direct, %got : tensor<1x4x4x1xf64>
  %distance = math.absf %difference : tensor<1x4x4x1xf64>
  %largest = linalg.reduce { arith.maximumf } ins(%distance : tensor<1x4x4x1xf64>) outs(%zero : tensor<f64>)
      dimensions = [0, 1, 2, 3]
  %error = tensor.extract %largest[] : tensor<f64>
  %rounded = math.round %error : f64
  vector.print %rounded : f64
  return
}

func.func @f_2_3() {
  %one = arith.constant 1 : index
  %r = arith.constant 3 : index
  %size = arith.constant 6 : index
  %image = call @pattern(%one, %size, %size) : (index, index, index) -> tensor<?x?x?x2xf64>
  %filter = call @pattern(%one, %r, %r) : (index, index, index) -> tensor<?x?x?x2xf64>
  %0 = tensor.empty() : tensor<4x4x2x1xf64>
  %1 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<?x?x?x2xf64>)
      outs(%0 : tensor<4x4x2x1xf64>) -> tensor<4x4x2x1xf64>
  %2 = tensor.empty() : tensor<4x4x2x2x1x2xf64>
  %3 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<?x?x?x2xf64>)
      outs(%2 : tensor<4x4x2x2x1x2xf64>) -> tensor<4x4x2x2x1x2xf64>
  %4 = arith.constant dense<0.0> : tensor<4x4x2x2x1x1xf64>
  %5 = linalg.contract indexing_maps = [#tiles, #filter, #products]
      ins(%3, %1 : tensor<4x4x2x2x1x2xf64>, tensor<4x4x2x1xf64>)
      outs(%4 : tensor<4x4x2x2x1x1xf64>) -> tensor<4x4x2x2x1x1xf64>
  %6 = arith.constant dense<0.0> : tensor<1x4x4x1xf64>
  %7 = linalg.winograd_output_transform fmr(F_2_3) ins(%5 : tensor<4x4x2x2x1x1xf64>)
      outs(%6 : tensor<1x4x4x1xf64>) -> tensor<1x4x4x1xf64>
  call @compare(%image, %filter, %7) : (tensor<?x?x?x2xf64>, tensor<?x?x?x2xf64>, tensor<1x4x4x1xf64>) -> ()
  return
}

func.func @f_4_3() {
  %one = arith.constant 1 : index
  %r = arith.constant 3 : index
  %size = arith.constant 6 : index
  %image = call @pattern(%one, %size, %size) : (index, index, index) -> tensor<?x?x?x2xf64>
  %filter = call @pattern(%one, %r, %r) : (index, index, index) -> tensor<?x?x?x2xf64>
  %0 = tensor.empty() : tensor<6x6x2x1xf64>
  %1 = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<?x?x?x2xf64>)
      outs(%0 : tensor<6x6x2x1xf64>) -> tensor<6x6x2x1xf64>
  %2 = tensor.empty() : tensor<6x6x1x1x1x2xf64>
  %3 = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<?x?x?x2xf64>)
      outs(%2 : tensor<6x6x1x1x1x2xf64>) -> tensor<6x6x1x1x1x2xf64>
  %4 = arith.constant dense<0.0> : tensor<6x6x1x1x1x1xf64>
  %5 = linalg.contract indexing_maps = [#tiles, #filter, #products]
      ins(%3, %1 : tensor<6x6x1x1x1x2xf64>, tensor<6x6x2x1xf64>)
      outs(%4 : tensor<6x6x1x1x1x1xf64>) -> tensor<6x6x1x1x1x1xf64>
  %6 = arith.constant dense<0.0> : tensor<1x4x4x1xf64>
  %7 = linalg.winograd_output_transform fmr(F_4_3) ins(%5 : tensor<6x6x1x1x1x1xf64>)
      outs(%6 : tensor<1x4x4x1xf64>) -> tensor<1x4x4x1xf64>
  call @compare(%image, %filter, %7) : (tensor<?x?x?x2xf64>, tensor<?x?x?x2xf64>, tensor<1x4x4x1xf64>) -> ()
  return
}

func.func @f_2_5() {
  %one = arith.constant 1 : index
  %r = arith.constant 5 : index
  %size = arith.constant 8 : index
  %image = call @pattern(%one, %size, %size) : (index, index, index) -> tensor<?x?x?x2xf64>
  %filter = call @pattern(%one, %r, %r) : (index, index, index) -> tensor<?x?x?x2xf64>
  %0 = tensor.empty() : tensor<6x6x2x1xf64>
  %1 = linalg.winograd_filter_transform fmr(F_2_5) ins(%filter : tensor<?x?x?x2xf64>)
      outs(%0 : tensor<6x6x2x1xf64>) -> tensor<6x6x2x1xf64>
  %2 = tensor.empty() : tensor<6x6x2x2x1x2xf64>
  %3 = linalg.winograd_input_transform fmr(F_2_5) ins(%image : tensor<?x?x?x2xf64>)
      outs(%2 : tensor<6x6x2x2x1x2xf64>) -> tensor<6x6x2x2x1x2xf64>
  %4 = arith.constant dense<0.0> : tensor<6x6x2x2x1x1xf64>
  %5 = linalg.contract indexing_maps = [#tiles, #filter, #products]
      ins(%3, %1 : tensor<6x6x2x2x1x2xf64>, tensor<6x6x2x1xf64>)
      outs(%4 : tensor<6x6x2x2x1x1xf64>) -> tensor<6x6x2x2x1x1xf64>
  %6 = arith.constant dense<0.0> : tensor<1x4x4x1xf64>
  %7 = linalg.winograd_output_transform fmr(F_2_5) ins(%5 : tensor<6x6x2x2x1x1xf64>)
      outs(%6 : tensor<1x4x4x1xf64>) -> tensor<1x4x4x1xf64>
  call @compare(%image, %filter, %7) : (tensor<?x?x?x2xf64>, tensor<?x?x?x2xf64>, tensor<1x4x4x1xf64>) -> ()
  return
}

func.func @main() {
  call @f_2_3() : () -> ()
  call @f_4_3() : () -> ()
  call @f_2_5() : () -> ()
  return
}
