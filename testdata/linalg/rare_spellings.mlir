// The kinds of linalg.elementwise and the packing of memrefs that MLIR 23 added, a scalar that is expanded to a
// dynamic size, and LingoDB's way to unpack nothing.
memref.global "private" @plain : memref<5xf32> = dense<[1.0, 2.0, 4.0, 8.0, 16.0]>

func.func private @expand(%a: tensor<f32>, %n: index) -> tensor<?xf32> attributes {no_inline} {
  %r = tensor.expand_shape %a [] output_shape [%n] : tensor<f32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @nothing(%empty: tuple<>) {
  util.unpack %empty : tuple<> ->
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %padding = arith.constant 0.5 : f32
  %plain = memref.get_global @plain : memref<5xf32>
  %packed = memref.alloca() : memref<2x3xf32>
  linalg.pack %plain padding_value(%padding : f32) inner_dims_pos = [0] inner_tiles = [3] into %packed
      : memref<5xf32> -> memref<2x3xf32>
  linalg.elementwise kind=#linalg.elementwise_kind<log2> ins(%packed : memref<2x3xf32>) outs(%packed : memref<2x3xf32>)
  %tiles = vector.transfer_read %packed[%c0, %c0], %zero : memref<2x3xf32>, vector<2x3xf32>
  vector.print %tiles : vector<2x3xf32>

  "linalg.unpack"(%packed, %plain) <{inner_dims_pos = array<i64: 0>, static_inner_tiles = array<i64: 3>}>
      : (memref<2x3xf32>, memref<5xf32>) -> ()
  %all = vector.load %plain[%c0] : memref<5xf32>, vector<5xf32>
  vector.print %all : vector<5xf32>

  %scalar = tensor.from_elements %zero : tensor<f32>
  %row = call @expand(%scalar, %c1) : (tensor<f32>, index) -> tensor<?xf32>
  %cosines = linalg.elementwise kind=#linalg.elementwise_kind<cos> ins(%row : tensor<?xf32>) outs(%row : tensor<?xf32>)
      -> tensor<?xf32>
  %cosine = tensor.extract %cosines[%c0] : tensor<?xf32>
  %size = tensor.dim %cosines, %c0 : tensor<?xf32>
  vector.print %cosine : f32
  vector.print %size : index

  %empty = "util.pack"() : () -> tuple<>
  call @nothing(%empty) : (tuple<>) -> ()
  return
}
