// irc: --passes=bufferize,cse,dce
!T = tensor<100xf32>

func.func @fill_is_repeated(%x: f32, %y: f32, %i: index) -> (!T, !T) {
  %empty = tensor.empty() : !T
  %filled = linalg.fill ins(%x : f32) outs(%empty : !T) -> !T
  %a = tensor.insert %y into %filled[%i] : !T
  %b = tensor.insert %x into %filled[%i] : !T
  return %a, %b : !T, !T
}

func.func @empty_is_repeated(%x: f32, %y: f32, %i: index) -> (!T, !T) {
  %empty = bufferization.alloc_tensor() : !T
  %a = tensor.insert %x into %empty[%i] : !T
  %b = tensor.insert %y into %empty[%i] : !T
  return %a, %b : !T, !T
}

func.func @large_splat_is_a_fill() -> !T {
  %ones = arith.constant dense<1.0> : !T
  return %ones : !T
}

func.func @pieces_are_computed_in_their_slices(%a: tensor<50xf32>, %b: tensor<50xf32>) -> !T {
  %left = math.exp %a : tensor<50xf32>
  %right = math.log %b : tensor<50xf32>
  %r = tensor.concat dim(0) %left, %right : (tensor<50xf32>, tensor<50xf32>) -> !T
  return %r : !T
}
