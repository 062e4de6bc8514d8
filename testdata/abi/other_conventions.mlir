// C cannot declare these as LLVM does. A host that has the header calls them as usual, and scripts/test-abi checks
// that no symbol which MLIR gives them is there to link with.
func.func private @halve(f16) -> f16

memref.global @blank_triples : memref<2xvector<3xi32>> = uninitialized

func.func @widen(%x: f16) -> f32 attributes {llvm.emit_c_interface} {
  %half = func.call @halve(%x) : (f16) -> f16
  %y = arith.extf %half : f16 to f32
  return %y : f32
}

func.func @last_lane(%v: vector<4xi32>) -> i32 attributes {llvm.emit_c_interface} {
  %x = vector.extract %v[3] : i32 from vector<4xi32>
  return %x : i32
}

func.func @second_triple(%triples: memref<2xvector<3xi32>>) -> i32 attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  %v = memref.load %triples[%c1] : memref<2xvector<3xi32>>
  %x = vector.extract %v[0] : i32 from vector<3xi32>
  return %x : i32
}

func.func @low_bits(%wide: i256) -> i32 attributes {llvm.emit_c_interface} {
  %x = arith.trunci %wide : i256 to i32
  return %x : i32
}

func.func @swap(%a: i32, %b: i32) -> (i32, i32) {
  return %b, %a : i32, i32
}
