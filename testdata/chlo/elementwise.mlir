// The functions of chlo that go by bits, and some that call the runtime.
func.func @next_after() {
  %x = chlo.constant dense<[0.0, -0.0, 1.0, -1.0, 0x7C00, 0x0001, 2.0]> : tensor<7xf16>
  %y = chlo.constant dense<[-1.0, 0.0, 2.0, 0.0, 0.0, -1.0, 0x7E00]> : tensor<7xf16>
  %next = chlo.next_after %x, %y : tensor<7xf16>, tensor<7xf16> -> tensor<7xf16>
  %expected = chlo.constant dense<[0x8001, 0.0, 0x3C01, 0xBBFF, 0x7BFF, 0.0, 0x7E00]> : tensor<7xf16>
  check.expect_close %next, %expected, max_ulp_difference = 0 : tensor<7xf16>, tensor<7xf16>

  // This format has NaN in place of -0.
  %u = chlo.constant dense<[0x81, 0x00]> : tensor<2xf8E4M3FNUZ>
  %v = chlo.constant dense<[1.0, -1.0]> : tensor<2xf8E4M3FNUZ>
  %w = chlo.next_after %u, %v : tensor<2xf8E4M3FNUZ>, tensor<2xf8E4M3FNUZ> -> tensor<2xf8E4M3FNUZ>
  check.expect_eq_const %w, dense<[0x00, 0x81]> : tensor<2xf8E4M3FNUZ>

  %p = chlo.constant dense<[0.0, 4.0]> : tensor<2xf4E2M1FN>
  %q = chlo.constant dense<[-6.0, 6.0]> : tensor<2xf4E2M1FN>
  %r = chlo.next_after %p, %q : tensor<2xf4E2M1FN>, tensor<2xf4E2M1FN> -> tensor<2xf4E2M1FN>
  check.expect_eq_const %r, dense<[-0.5, 6.0]> : tensor<2xf4E2M1FN>
  return
}

func.func @upper_halves() {
  %u = chlo.constant dense<[4294967295, 65536]> : tensor<2xui32>
  %uu = "chlo.mulhi"(%u, %u) : (tensor<2xui32>, tensor<2xui32>) -> tensor<2xui32>
  check.expect_eq_const %uu, dense<[4294967294, 1]> : tensor<2xui32>

  %wide = chlo.constant dense<18446744073709551615> : tensor<ui64>
  %ww = "chlo.mulhi"(%wide, %wide) : (tensor<ui64>, tensor<ui64>) -> tensor<ui64>
  check.expect_eq_const %ww, dense<18446744073709551614> : tensor<ui64>

  %least = chlo.constant dense<-9223372036854775808> : tensor<i64>
  %six = chlo.constant dense<6> : tensor<i64>
  %product = "chlo.mulhi"(%least, %six) : (tensor<i64>, tensor<i64>) -> tensor<i64>
  check.expect_eq_const %product, dense<-3> : tensor<i64>
  return
}

func.func @special() {
  %x = chlo.constant dense<[0.5, 4.0]> : tensor<2xf32>
  %lgamma = chlo.lgamma %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %lgamma, dense<[0.572365, 1.791759]> : tensor<2xf32>
  %erf = stablehlo.custom_call @mhlo.erf(%x) {mhlo.attributes = {}, mhlo.version = 1 : i64} : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %erf, dense<[0.5205, 1.0]> : tensor<2xf32>

  %cut = chlo.constant dense<[(2.0, 0.0), (2.0, -0.0)]> : tensor<2xcomplex<f32>>
  %asin = chlo.asin %cut : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %asin, dense<[(1.570796, 1.316958), (1.570796, -1.316958)]> : tensor<2xcomplex<f32>>

  %ends = chlo.constant dense<[0xFF80, 0x7F80, 0x7FC0]> : tensor<3xbf16>
  %is_least = chlo.is_neg_inf %ends : tensor<3xbf16> -> tensor<3xi1>
  check.expect_eq_const %is_least, dense<[true, false, false]> : tensor<3xi1>
  return
}

func.func @main() {
  func.call @next_after() : () -> ()
  func.call @upper_halves() : () -> ()
  func.call @special() : () -> ()
  vector.print str "checked\n"
  return
}
