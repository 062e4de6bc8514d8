// The floats of at most 8 bits: how each rounds, overflows and underflows, in vectors and in memory.
memref.global "private" @inputs : memref<8xf32> = dense<[0.3, -1.25, 2.5, 5.0, 250.0, -1.0e6, 1.0e-3, -0.0]>

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %inputs = memref.get_global @inputs : memref<8xf32>
  %x = vector.load %inputs[%zero] : memref<8xf32>, vector<8xf32>
  %f8E5M2 = arith.truncf %x : vector<8xf32> to vector<8xf8E5M2>
  vector.print %f8E5M2 : vector<8xf8E5M2>
  %f8E4M3 = arith.truncf %x : vector<8xf32> to vector<8xf8E4M3>
  vector.print %f8E4M3 : vector<8xf8E4M3>
  %f8E3M4 = arith.truncf %x : vector<8xf32> to vector<8xf8E3M4>
  vector.print %f8E3M4 : vector<8xf8E3M4>
  %f8E4M3FN = arith.truncf %x : vector<8xf32> to vector<8xf8E4M3FN>
  vector.print %f8E4M3FN : vector<8xf8E4M3FN>
  %f8E5M2FNUZ = arith.truncf %x : vector<8xf32> to vector<8xf8E5M2FNUZ>
  vector.print %f8E5M2FNUZ : vector<8xf8E5M2FNUZ>
  %f8E4M3FNUZ = arith.truncf %x : vector<8xf32> to vector<8xf8E4M3FNUZ>
  vector.print %f8E4M3FNUZ : vector<8xf8E4M3FNUZ>
  %f8E4M3B11FNUZ = arith.truncf %x : vector<8xf32> to vector<8xf8E4M3B11FNUZ>
  vector.print %f8E4M3B11FNUZ : vector<8xf8E4M3B11FNUZ>
  %f6E2M3FN = arith.truncf %x : vector<8xf32> to vector<8xf6E2M3FN>
  vector.print %f6E2M3FN : vector<8xf6E2M3FN>
  %f6E3M2FN = arith.truncf %x : vector<8xf32> to vector<8xf6E3M2FN>
  vector.print %f6E3M2FN : vector<8xf6E3M2FN>
  %f4E2M1FN = arith.truncf %x : vector<8xf32> to vector<8xf4E2M1FN>
  vector.print %f4E2M1FN : vector<8xf4E2M1FN>

  %cells = memref.alloca() : memref<8xf4E2M1FN>
  %squares = arith.mulf %f4E2M1FN, %f4E2M1FN : vector<8xf4E2M1FN>
  vector.store %squares, %cells[%zero] : memref<8xf4E2M1FN>, vector<8xf4E2M1FN>
  %square = memref.load %cells[%one] : memref<8xf4E2M1FN>
  vector.print %square : f4E2M1FN

  // A scale is a power of two, and only the exponent of a wider one counts.
  %scales = arith.constant dense<[1.0, 0.5, 2.0, 4.0, 64.0, 262144.0, 0.0009765625, 1.0]> : vector<8xf8E8M0FNU>
  %scaled = arith.scaling_truncf %x, %scales : vector<8xf32>, vector<8xf8E8M0FNU> to vector<8xf4E2M1FN>
  vector.print %scaled : vector<8xf4E2M1FN>
  %restored = arith.scaling_extf %scaled, %scales : vector<8xf4E2M1FN>, vector<8xf8E8M0FNU> to vector<8xf32>
  vector.print %restored : vector<8xf32>
  %seven = arith.constant 7.0 : f32
  %by_four = arith.scaling_extf %square, %seven : f4E2M1FN, f32 to f32
  vector.print %by_four : f32

  // A format with no infinity and no NaN saturates.
  %infinity = arith.constant 0xFF800000 : f32
  %least = arith.truncf %infinity : f32 to f4E2M1FN
  vector.print %least : f4E2M1FN
  return
}
