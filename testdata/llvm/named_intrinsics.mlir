// Intrinsics that are called by name, and those on exponents and rounding modes.
func.func @main() {
  %x = arith.constant dense<[-7.25, 0x7F800000, 300.5, 0x7FC00000]> : vector<4xf32>
  %parts = llvm.call_intrinsic "llvm.modf.v4f32"(%x) : (vector<4xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %fractions = llvm.extractvalue %parts[0] : !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %three = vector.shuffle %fractions, %fractions [0, 1, 2] : vector<4xf32>, vector<4xf32>
  vector.print %three : vector<3xf32>
  %signed = llvm.call_intrinsic "llvm.fptosi.sat.v4i8.v4f32"(%x) : (vector<4xf32>) -> vector<4xi8>
  vector.print %signed : vector<4xi8>
  %unsigned = llvm.call_intrinsic "llvm.fptoui.sat.v4i16.v4f32"(%x) : (vector<4xf32>) -> vector<4xi16>
  vector.print %unsigned : vector<4xi16>
  %ones = arith.constant dense<1.0> : vector<4xf32>
  %least = llvm.call_intrinsic "llvm.minimumnum.v4f32"(%x, %ones) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %least : vector<4xf32>

  %n = arith.constant 100 : i8
  %false = arith.constant false
  %sum = llvm.call_intrinsic "llvm.sadd.sat.i8"(%n, %n) : (i8 {llvm.noundef}, i8) -> i8
  vector.print %sum : i8
  %zeros = llvm.call_intrinsic "llvm.cttz.i8"(%n, %false) : (i8, i1) -> i8
  vector.print %zeros : i8
  %y = arith.constant -48.0 : f64
  %negative_normal = arith.constant 8 : i32
  %is_in_class = llvm.call_intrinsic "llvm.is.fpclass.f64"(%y, %negative_normal) : (f64, i32) -> i1
  vector.print %is_in_class : i1
  llvm.call_intrinsic "llvm.sideeffect"() : () -> ()

  %pair = llvm.intr.frexp(%y) : (f64) -> !llvm.struct<(f64, i32)>
  %fraction = llvm.extractvalue %pair[0] : !llvm.struct<(f64, i32)>
  %exponent = llvm.extractvalue %pair[1] : !llvm.struct<(f64, i32)>
  vector.print %fraction : f64
  vector.print %exponent : i32
  %power = arith.constant -2 : i32
  %likely = llvm.intr.expect.with.probability %power, %power, 0.75 : i32
  %scaled = llvm.intr.ldexp(%least, %likely) : (vector<4xf32>, i32) -> vector<4xf32>
  vector.print %scaled : vector<4xf32>

  %tenth = arith.constant 0.1 : f64
  %below = llvm.intr.experimental.constrained.fptrunc %tenth downward ignore : f64 to f32
  %bits = llvm.bitcast %below : f32 to i32
  vector.print %bits : i32

  // MLIR 23 added these.
  %nearest = llvm.fptrunc %tenth fastmath<nnan> : f64 to f32
  %step = llvm.fsub %nearest, %below : f32
  %above = llvm.intr.experimental.constrained.fma %step, %step, %below upward ignore : f32
  %above_bits = llvm.bitcast %above : f32 to i32
  llvm.intr.fake.use %above, %bits : f32, i32
  vector.print %above_bits : i32

  %null = llvm.mlir.zero : !llvm.ptr
  %fifth = llvm.getelementptr %null[5] : (!llvm.ptr) -> !llvm.ptr, i16
  %address = llvm.ptrtoaddr %fifth : !llvm.ptr to i64
  vector.print %address : i64
  return
}
