// irc: --passes=bufferize,cse,dce
!T = tensor<100xf32>

// Hosts get a wrapper that copies.
func.func @updates(%t: !T, %x: f32, %i: index) -> !T {
  %r = tensor.insert %x into %t[%i] : !T
  return %r : !T
}

func.func private @overwrites(%t: !T, %x: f32) -> !T {
  %r = linalg.fill ins(%x : f32) outs(%t : !T) -> !T
  return %r : !T
}

func.func private @takes(%t: !T) -> tensor<?xf32> {
  %r = tensor.cast %t : !T to tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func private @reads_a_slice(%t: tensor<4xf32>, %i: index) -> f32 {
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return %x : f32
}

func.func @no_copies(%given: !T, %i: index) -> tensor<?xf32> {
  %slice = tensor.extract_slice %given[0] [4] [2] : !T to tensor<4xf32>
  %x = call @reads_a_slice(%slice, %i) : (tensor<4xf32>, index) -> f32
  %filled = call @overwrites(%given, %x) : (!T, f32) -> !T
  %updated = call @updates(%filled, %x, %i) : (!T, f32, index) -> !T
  %r = call @takes(%updated) : (!T) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
