// The shape dialect. A shape that is an argument has a rank that is known only at run time.

func.func @show(%shape: !shape.shape) {
  %none = shape.const_size 0
  %digits = shape.reduce(%shape, %none) : !shape.shape -> !shape.size {
  ^bb0(%position: index, %size: !shape.size, %so_far: !shape.size):
    %ten = shape.const_size 10
    %moved = shape.mul %so_far, %ten : !shape.size, !shape.size -> !shape.size
    %next = shape.add %moved, %size : !shape.size, !shape.size -> !shape.size
    shape.yield %next : !shape.size
  }
  %number = shape.size_to_index %digits : !shape.size
  vector.print %number : index
  return
}

func.func @combine(%a: !shape.shape, %b: !shape.shape) {
  %witness = shape.cstr_broadcastable %a, %b : !shape.shape, !shape.shape
  %both = shape.assuming %witness -> (!shape.shape) {
    %broadcast = shape.broadcast %a, %b : !shape.shape, !shape.shape -> !shape.shape
    shape.assuming_yield %broadcast : !shape.shape
  }
  call @show(%both) : (!shape.shape) -> ()

  %joined = shape.concat %a, %b : !shape.shape, !shape.shape -> !shape.shape
  %last = arith.constant -1 : index
  %head, %tail = "shape.split_at"(%joined, %last) : (!shape.shape, index) -> (!shape.shape, !shape.shape)
  call @show(%head) : (!shape.shape) -> ()
  call @show(%tail) : (!shape.shape) -> ()

  %least = shape.min %a, %both : !shape.shape, !shape.shape -> !shape.shape
  %same = shape.shape_eq %least, %a : !shape.shape, !shape.shape
  %other = shape.shape_eq %b, %a : !shape.shape, !shape.shape
  vector.print %same : i1
  vector.print %other : i1
  return
}

func.func @main() {
  %x = tensor.empty() : tensor<2x1x5xf32>
  %unranked = tensor.cast %x : tensor<2x1x5xf32> to tensor<*xf32>
  %a = shape.shape_of %unranked : tensor<*xf32> -> !shape.shape
  %b = shape.const_shape [4, 1] : !shape.shape
  call @combine(%a, %b) : (!shape.shape, !shape.shape) -> ()

  %c = shape.const_shape [3] : !shape.shape
  %joined = shape.concat %b, %c : !shape.shape, !shape.shape -> !shape.shape
  call @show(%joined) : (!shape.shape) -> ()
  %fits = shape.is_broadcastable %a, %c : !shape.shape, !shape.shape
  vector.print %fits : i1
  return
}
