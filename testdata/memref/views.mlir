// Every kind of view, a buffer of descriptors, and the runner's printing.

memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" constant @shape : memref<2xindex> = dense<[3, 2]>
func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %table = memref.get_global @table : memref<2x3xi32>

  %turned = memref.transpose %table (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %0 = memref.cast %turned : memref<3x2xi32, strided<[1, 3]>> to memref<*xi32>
  call @printMemrefI32(%0) : (memref<*xi32>) -> ()

  %flat = memref.collapse_shape %table [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  %odd = memref.subview %flat[1] [2] [2] : memref<6xi32> to memref<2xi32, strided<[2], offset: 1>>
  %column = memref.expand_shape %odd [[0, 1]] output_shape [2, 1]
      : memref<2xi32, strided<[2], offset: 1>> into memref<2x1xi32, strided<[2, 2], offset: 1>>
  %1 = memref.cast %column : memref<2x1xi32, strided<[2, 2], offset: 1>> to memref<*xi32>
  call @printMemrefI32(%1) : (memref<*xi32>) -> ()

  %shape = memref.get_global @shape : memref<2xindex>
  %any_length = memref.cast %shape : memref<2xindex> to memref<?xindex>
  %2 = memref.reshape %table(%any_length) : (memref<2x3xi32>, memref<?xindex>) -> memref<*xi32>
  call @printMemrefI32(%2) : (memref<*xi32>) -> ()

  %base, %offset, %size, %stride = memref.extract_strided_metadata %odd
      : memref<2xi32, strided<[2], offset: 1>> -> memref<i32>, index, index, index
  %again = memref.reinterpret_cast %base to offset: [%stride], sizes: [%size], strides: [%offset]
      : memref<i32> to memref<?xi32, strided<[?], offset: ?>>
  %3 = memref.load %again[%c1] : memref<?xi32, strided<[?], offset: ?>>
  vector.print %3 : i32

  // One float written and read back as an integer, at an aligned address.
  %bytes = memref.alloc() {alignment = 256} : memref<16xi8>
  %floats = memref.view %bytes[%c4][] : memref<16xi8> to memref<2xf32>
  %ints = memref.view %bytes[%c0][%c4] : memref<16xi8> to memref<?xi32>
  %one = arith.constant 1.0 : f32
  memref.store %one, %floats[%c1] : memref<2xf32>
  memref.prefetch %ints[%c2], read, locality<3>, data : memref<?xi32>
  %4 = memref.load %ints[%c2] : memref<?xi32>
  vector.print %4 : i32
  %address = memref.extract_aligned_pointer_as_index %bytes : memref<16xi8> -> index
  %c256 = arith.constant 256 : index
  %5 = arith.remui %address, %c256 : index
  vector.print %5 : index
  memref.dealloc %bytes : memref<16xi8>

  %small = memref.alloc() : memref<2xi32>
  memref.copy %odd, %small : memref<2xi32, strided<[2], offset: 1>> to memref<2xi32>
  %grown = memref.realloc %small(%c4) : memref<2xi32> to memref<?xi32>
  %holder = memref.alloca(%c2) : memref<?xmemref<?xi32>>
  memref.store %grown, %holder[%c1] : memref<?xmemref<?xi32>>
  func.call @show_held(%holder) : (memref<?xmemref<?xi32>>) -> ()
  memref.dealloc %grown : memref<?xi32>
  return
}

func.func @show_held(%holder: memref<?xmemref<?xi32>>) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %held = memref.load %holder[%c1] : memref<?xmemref<?xi32>>
  %0 = memref.load %held[%c1] : memref<?xi32>
  vector.print %0 : i32
  return
}
