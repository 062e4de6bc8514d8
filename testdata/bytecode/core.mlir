// What MLIR 16 to 22 all read: segments, properties that differ between them, blobs, and a use before its definition.
memref.global "private" constant @table : memref<2x3xi16> = dense<[[1, 2, 3], [4, 5, -6]]>

func.func private @halve(%x: i128) -> i128 {
  cf.br ^define
^use:
  return %half : i128
^define:
  %two = arith.constant 2 : i128
  %half = arith.divsi %x, %two : i128
  cf.br ^use
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i16
  %table = memref.get_global @table : memref<2x3xi16>
  %column = memref.subview %table[0, %c2] [2, 1] [1, 1] : memref<2x3xi16> to memref<2xi16, strided<[3], offset: ?>>
  %sum = scf.for %i = %c0 to %c2 step %c1 iter_args(%so_far = %zero) -> i16 {
    %element = memref.load %column[%i] : memref<2xi16, strided<[3], offset: ?>>
    %next = arith.addi %so_far, %element : i16
    scf.yield %next : i16
  }
  vector.print %sum : i16

  %wide = arith.constant -36893488147419103232 : i128
  %half = func.call @halve(%wide) : (i128) -> i128
  %shift = arith.constant 60 : i128
  %high = arith.shrsi %half, %shift : i128
  %narrow = arith.trunci %high : i128 to i32
  vector.print %narrow : i32

  %mask = arith.constant dense<[true, false, false, true, true, false, true, false, true]> : vector<9xi1>
  vector.print %mask : vector<9xi1>

  %blob = arith.constant dense_resource<blob> : tensor<2xf32>
  %second = tensor.extract %blob[%c1] : tensor<2xf32>
  vector.print %second : f32
  return
}

{-#
  dialect_resources: { builtin: { blob: "0x100000000000803F00002040" } }
#-}
