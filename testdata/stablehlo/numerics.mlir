// Transforms, factorisations and random numbers, which call the runtime.
// not on msp430: its arrays are larger than memory there
func.func @transforms() {
  %signal = stablehlo.constant dense<[[1.0, 2.0, 3.0], [0.0, 1.0, 0.0]]> : tensor<2x3xf32>
  %spectrum = stablehlo.fft %signal, type = RFFT, length = [2, 3] : (tensor<2x3xf32>) -> tensor<2x2xcomplex<f32>>
  check.expect_almost_eq_const %spectrum, dense<[[(7.0, 0.0), (-2.0, 0.0)], [(5.0, 0.0), (-1.0, 1.73205)]]> : tensor<2x2xcomplex<f32>>
  %back = stablehlo.fft %spectrum, type = IRFFT, length = [2, 3] : (tensor<2x2xcomplex<f32>>) -> tensor<2x3xf32>
  check.expect_almost_eq %back, %signal : tensor<2x3xf32>

  // The routine works in place on dense elements, and these are a strided part of a constant.
  %all = stablehlo.constant dense<[(1.0, 0.0), (9.0, 9.0), (0.0, 1.0)]> : tensor<3xcomplex<f64>>
  %ends = stablehlo.slice %all [0:3:2] : (tensor<3xcomplex<f64>>) -> tensor<2xcomplex<f64>>
  %inverse = stablehlo.fft %ends, type = IFFT, length = [2] : (tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f64>>
  %both = stablehlo.concatenate %inverse, %ends, dim = 0 : (tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>) -> tensor<4xcomplex<f64>>
  check.expect_eq_const %both, dense<[(0.5, 0.5), (0.5, -0.5), (1.0, 0.0), (0.0, 1.0)]> : tensor<4xcomplex<f64>>
  return
}

func.func @triangles() {
  %a = stablehlo.constant dense<[[(4.0, 0.0), (0.0, 2.0)], [(99.0, 0.0), (10.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %upper = stablehlo.cholesky %a : tensor<2x2xcomplex<f32>>
  check.expect_eq_const %upper, dense<[[(2.0, 0.0), (0.0, 1.0)], [(0.0, 0.0), (3.0, 0.0)]]> : tensor<2x2xcomplex<f32>>

  %b = stablehlo.constant dense<[[(2.0, 0.0)], [(3.0, -1.0)]]> : tensor<2x1xcomplex<f32>>
  %x = "stablehlo.triangular_solve"(%upper, %b) {left_side = true, lower = false, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}
    : (tensor<2x2xcomplex<f32>>, tensor<2x1xcomplex<f32>>) -> tensor<2x1xcomplex<f32>>
  check.expect_eq_const %x, dense<(1.0, 0.0)> : tensor<2x1xcomplex<f32>>

  %batch = stablehlo.constant dense<[[[9.0]], [[-1.0]]]> : tensor<2x1x1xbf16>
  %roots = stablehlo.cholesky %batch, lower = true : tensor<2x1x1xbf16>
  check.expect_almost_eq_const %roots, dense<[[[3.0]], [[0x7FC0]]]> : tensor<2x1x1xbf16>
  return
}

func.func @lapack() {
  %a = stablehlo.constant dense<[[1.0, 2.0], [2.0, 4.0]]> : tensor<2x2xf32>
  %lu:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%a) : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>, tensor<i32>)
  check.expect_eq_const %lu#0, dense<[[2.0, 4.0], [0.5, 0.0]]> : tensor<2x2xf32>
  check.expect_eq_const %lu#1, dense<2> : tensor<2xi32>
  check.expect_eq_const %lu#2, dense<2> : tensor<i32>

  %eigen:3 = stablehlo.custom_call @lapack_ssyevd_ffi(%a) {mhlo.backend_config = {mode = 86 : ui8, uplo = 85 : ui8}}
    : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<i32>)
  check.expect_almost_eq_const %eigen#1, dense<[0.0, 5.0]> : tensor<2xf32>

  %wide = stablehlo.constant dense<[[3.0, 4.0]]> : tensor<1x2xf64>
  %svd:5 = stablehlo.custom_call @lapack_dgesdd_ffi(%wide) {mhlo.backend_config = {mode = 83 : ui8}}
    : (tensor<1x2xf64>) -> (tensor<1x2xf64>, tensor<1xf64>, tensor<1x1xf64>, tensor<1x2xf64>, tensor<i32>)
  %direction = stablehlo.dot %svd#2, %svd#3 : (tensor<1x1xf64>, tensor<1x2xf64>) -> tensor<1x2xf64>
  check.expect_almost_eq_const %svd#1, dense<5.0> : tensor<1xf64>
  check.expect_almost_eq_const %direction, dense<[[0.6, 0.8]]> : tensor<1x2xf64>

  %tall = stablehlo.reshape %wide : (tensor<1x2xf64>) -> tensor<2x1xf64>
  %qr:2 = stablehlo.custom_call @lapack_dgeqrf_ffi(%tall) : (tensor<2x1xf64>) -> (tensor<2x1xf64>, tensor<1xf64>)
  %q = stablehlo.custom_call @lapack_dorgqr_ffi(%qr#0, %qr#1) : (tensor<2x1xf64>, tensor<1xf64>) -> tensor<2x1xf64>
  check.expect_almost_eq_const %q, dense<[[-0.6], [-0.8]]> : tensor<2x1xf64>
  return
}

// The expected words are XLA's.
func.func @bits() {
  %state = stablehlo.constant dense<[0x1122334455667788, 0x0102030405060708]> : tensor<2xui64>
  %next, %words = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
  check.expect_eq_const %next, dense<[0x1122334455667788, 0x010203040506070A]> : tensor<2xui64>
  check.expect_eq_const %words, dense<[0x7A80831E, 0x3CA540BC, 0x95460901]> : tensor<3xui32>

  %other, %bytes = stablehlo.rng_bit_generator %state, algorithm = DEFAULT : (tensor<2xui64>) -> (tensor<2xui64>, tensor<5xui8>)
  check.expect_eq_const %bytes, dense<[0xBC, 0xAD, 0xE1, 0x0B, 0x69]> : tensor<5xui8>
  return
}

func.func private @mean(%x: tensor<10000xf32>) -> tensor<f32> {
  %weights = stablehlo.constant dense<1.0e-4> : tensor<10000xf32>
  %mean = stablehlo.dot %x, %weights : (tensor<10000xf32>, tensor<10000xf32>) -> tensor<f32>
  return %mean : tensor<f32>
}

func.func @distributions() {
  %shape = stablehlo.constant dense<10000> : tensor<1xi64>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %two = stablehlo.constant dense<2.0> : tensor<f32>
  %x = stablehlo.rng %zero, %two, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<10000xf32>
  %y = stablehlo.rng %zero, %two, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<10000xf32>
  %squares = stablehlo.multiply %x, %x : tensor<10000xf32>
  %products = stablehlo.multiply %x, %y : tensor<10000xf32>
  %variance = func.call @mean(%squares) : (tensor<10000xf32>) -> tensor<f32>
  %covariance = func.call @mean(%products) : (tensor<10000xf32>) -> tensor<f32>
  check.expect_almost_eq_const %variance, dense<4.0> : tensor<f32>, tolerance = 0.2
  check.expect_almost_eq_const %covariance, dense<0.0> : tensor<f32>, tolerance = 0.2

  %u = stablehlo.rng %zero, %two, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<10000xf32>
  %middle = func.call @mean(%u) : (tensor<10000xf32>) -> tensor<f32>
  check.expect_almost_eq_const %middle, dense<1.0> : tensor<f32>, tolerance = 0.03

  %low = stablehlo.constant dense<-2> : tensor<i8>
  %high = stablehlo.constant dense<2> : tensor<i8>
  %integers = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<i8>, tensor<i8>, tensor<1xi64>) -> tensor<10000xi8>
  %floats = stablehlo.convert %integers : (tensor<10000xi8>) -> tensor<10000xf32>
  %average = func.call @mean(%floats) : (tensor<10000xf32>) -> tensor<f32>
  check.expect_almost_eq_const %average, dense<-0.5> : tensor<f32>, tolerance = 0.05
  return
}

func.func @main() {
  func.call @transforms() : () -> ()
  func.call @triangles() : () -> ()
  func.call @lapack() : () -> ()
  func.call @bits() : () -> ()
  func.call @distributions() : () -> ()
  vector.print str "checked\n"
  return
}
