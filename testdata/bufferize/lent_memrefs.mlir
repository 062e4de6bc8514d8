// The memrefs of bufferization.to_buffer: their layouts, and how long they last.
// cc: -fsanitize=address
memref.global "private" @kept : memref<memref<2xf32>> = uninitialized

func.func private @keep(%m: memref<2xf32>) {
  %kept = memref.get_global @kept : memref<memref<2xf32>>
  memref.store %m, %kept[] : memref<memref<2xf32>>
  return
}

func.func private @outlives_its_call() {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %doubled = arith.addf %t, %t : tensor<2xf32>
  %m = bufferization.to_buffer %doubled : tensor<2xf32> to memref<2xf32>
  call @keep(%m) : (memref<2xf32>) -> ()
  %kept = memref.get_global @kept : memref<memref<2xf32>>
  %again = memref.load %kept[] : memref<memref<2xf32>>
  %x = memref.load %again[%c1] : memref<2xf32>
  vector.print %x : f32
  memref.dealloc %again : memref<2xf32>
  return
}

func.func private @has_the_layout_of_its_type() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %row = tensor.extract_slice %t[1, 0] [1, 3] [1, 1] : tensor<2x3xf32> to tensor<3xf32>
  %shifted = bufferization.to_buffer %row : tensor<3xf32> to memref<3xf32, strided<[1], offset: 3>>
  %a = vector.load %shifted[%c0] : memref<3xf32, strided<[1], offset: 3>>, vector<3xf32>
  vector.print %a : vector<3xf32>

  %wide = bufferization.to_buffer %t : tensor<2x3xf32> to memref<2x3xf32, strided<[8, 1], offset: ?>>
  %b = vector.transfer_read %wide[%c0, %c0], %zero : memref<2x3xf32, strided<[8, 1], offset: ?>>, vector<2x3xf32>
  vector.print %b : vector<2x3xf32>

  %any = tensor.cast %t : tensor<2x3xf32> to tensor<?x?xf32>
  %spread = bufferization.to_buffer %any read_only : tensor<?x?xf32> to memref<?x?xf32, strided<[?, 2]>>
  %c = vector.transfer_read %spread[%c0, %c0], %zero : memref<?x?xf32, strided<[?, 2]>>, vector<2x3xf32>
  vector.print %c : vector<2x3xf32>
  return
}

func.func private @is_written_by_itself() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7.0 : f32
  %t = arith.constant dense<1.0> : tensor<2xf32>
  %first = bufferization.to_buffer %t : tensor<2xf32> to memref<2xf32>
  %second = bufferization.to_buffer %t : tensor<2xf32> to memref<2xf32>
  memref.store %seven, %second[%c0] : memref<2xf32>
  %x = memref.load %first[%c0] : memref<2xf32>
  vector.print %x : f32
  return
}

func.func @main() {
  call @outlives_its_call() : () -> ()
  call @has_the_layout_of_its_type() : () -> ()
  call @is_written_by_itself() : () -> ()
  return
}
