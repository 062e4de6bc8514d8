// Types whose convention is MLIR's, by value and as a struct. scripts/test-abi also compiles this with MLIR.
func.func @pick(%choice: i1, %a: i8, %b: i16) -> i32 {
  %wide_a = arith.extsi %a : i8 to i32
  %wide_b = arith.extsi %b : i16 to i32
  %x = arith.select %choice, %wide_a, %wide_b : i32
  return %x : i32
}

func.func @same_row(%row: memref<?xvector<4xi32>>) -> memref<?xvector<4xi32>> attributes {llvm.emit_c_interface} {
  return %row : memref<?xvector<4xi32>>
}

func.func @narrow(%x: f32) -> (i1, f16, i32) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %half = arith.constant 1.5 : f16
  %whole = arith.fptosi %x : f32 to i32
  return %is_negative, %half, %whole : i1, f16, i32
}

func.func @swap(%a: i64, %b: i64) -> (i64, i64) {
  return %b, %a : i64, i64
}
