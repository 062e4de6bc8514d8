// quant's casts round with ties to even and saturate, on scalars and on tensors.
!bytes = !quant.uniform<u8:f32, 0.5:128>
!narrow = !quant.uniform<i8<-4:5>:f32, 1.0>
!columns = !quant.uniform<i8:f32:1, {0.5, 2.0:1}>

func.func private @show(%q: !bytes) {
  %stored = quant.scast %q : !bytes to i8
  %float = quant.dcast %q : !bytes to f32
  vector.print %stored : i8
  vector.print %float : f32
  return
}

func.func private @round_trip(%x: f32) {
  %q = quant.qcast %x : f32 to !bytes
  func.call @show(%q) : (!bytes) -> ()
  return
}

func.func @by_column(%x: tensor<?x?xf32>) -> tensor<?x?x!columns> {
  %q = quant.qcast %x : tensor<?x?xf32> to tensor<?x?x!columns>
  return %q : tensor<?x?x!columns>
}

func.func @main() {
  // Stored as 130 and 255, which print as signed.
  %tie = arith.constant 0.75 : f32
  %large = arith.constant 1000.0 : f32
  func.call @round_trip(%tie) : (f32) -> ()
  func.call @round_trip(%large) : (f32) -> ()

  %floats = arith.constant dense<[-9.0, 2.5, 2.75, 300.0]> : tensor<4xf32>
  %narrow = quant.qcast %floats : tensor<4xf32> to tensor<4x!narrow>
  %stored = quant.scast %narrow : tensor<4x!narrow> to tensor<4xi8>
  check.expect_eq_const %stored, dense<[-4, 2, 3, 5]> : tensor<4xi8>

  %bits = arith.constant dense<[-1, 0]> : tensor<2xi8>
  %bytes = quant.scast %bits : tensor<2xi8> to tensor<2x!bytes>
  %ends = quant.dcast %bytes : tensor<2x!bytes> to tensor<2xf32>
  check.expect_eq_const %ends, dense<[63.5, -64.0]> : tensor<2xf32>

  %matrix = arith.constant dense<[[1.4, 3.5], [-100.0, -100.0]]> : tensor<2x2xf32>
  %dynamic = tensor.cast %matrix : tensor<2x2xf32> to tensor<?x?xf32>
  %columns = func.call @by_column(%dynamic) : (tensor<?x?xf32>) -> tensor<?x?x!columns>
  %back = quant.dcast %columns : tensor<?x?x!columns> to tensor<?x?xf32>
  %static = tensor.cast %back : tensor<?x?xf32> to tensor<2x2xf32>
  check.expect_eq_const %static, dense<[[1.5, 4.0], [-64.0, -100.0]]> : tensor<2x2xf32>
  return
}
