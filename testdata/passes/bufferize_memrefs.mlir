// irc: --passes=bufferize,cse,dce
!T = tensor<100xf32>
!Strided = memref<4xf32, strided<[?], offset: ?>>

func.func @slice_is_lent_for_reading(%t: !T, %i: index) -> f32 {
  %slice = tensor.extract_slice %t[0] [4] [2] : !T to tensor<4xf32>
  %m = bufferization.to_buffer %slice read_only : tensor<4xf32> to !Strided
  %x = memref.load %m[%i] : !Strided
  return %x : f32
}

func.func @writable_memref_is_updated(%m: memref<100xf32>, %x: f32, %i: index, %j: index) -> f32 {
  %t = bufferization.to_tensor %m restrict writable : memref<100xf32> to !T
  %updated = tensor.insert %x into %t[%i] : !T
  %y = tensor.extract %updated[%j] : !T
  return %y : f32
}
