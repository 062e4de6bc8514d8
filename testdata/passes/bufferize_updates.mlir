// irc: --passes=bufferize,cse,dce
!T = tensor<100xf32>
func.func private @make() -> !T

func.func @in_place(%x: f32, %i: index) -> !T {
  %t = call @make() : () -> !T
  %r = tensor.insert %x into %t[%i] : !T
  return %r : !T
}

func.func @overwritten_needs_no_copy(%t: !T, %x: f32) -> !T {
  %r = linalg.fill ins(%x : f32) outs(%t : !T) -> !T
  return %r : !T
}

func.func @output_reuses_dead_input() -> !T {
  %t = call @make() : () -> !T
  %r = math.exp %t : !T
  return %r : !T
}

func.func @only_the_needed_slice_is_copied(%x: f32, %i: index) -> (!T, f32) {
  %t = call @make() : () -> !T
  %head = tensor.extract_slice %t[0] [4] [1] : !T to tensor<4xf32>
  %r = tensor.insert %x into %t[%i] : !T
  %old = tensor.extract %head[%i] : tensor<4xf32>
  return %r, %old : !T, f32
}

func.func @slice_updated_where_it_is(%x: f32, %i: index) -> !T {
  %t = call @make() : () -> !T
  %slice = tensor.extract_slice %t[8] [4] [1] : !T to tensor<4xf32>
  %updated = tensor.insert %x into %slice[%i] : tensor<4xf32>
  %r = tensor.insert_slice %updated into %t[8] [4] [1] : tensor<4xf32> into !T
  return %r : !T
}

func.func @reading_an_empty_needs_no_copy(%x: f32, %i: index) -> (!T, f32) {
  %empty = tensor.empty() : !T
  %r = tensor.insert %x into %empty[%i] : !T
  %anything = tensor.extract %empty[%i] : !T
  return %r, %anything : !T, f32
}
