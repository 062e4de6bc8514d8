// What MLIR 23 added to arith and math: flags, rounding modes, and three ops.
func.func private @show(%x: f32) {
  %bits = arith.bitcast %x : f32 to i32
  vector.print %bits : i32
  return
}

func.func @main() {
  %n = arith.constant 100 : i8
  %wide = arith.extui %n nneg : i8 to i32
  %index = arith.index_castui %n nneg : i8 to index
  %float = arith.uitofp %n nneg : i8 to f32
  vector.print %wide : i32
  vector.print %index : index
  vector.print %float : f32

  %xs = arith.constant dense<[5, 3, -1]> : vector<3xi32>
  %ys = arith.constant dense<[3, 5, 1]> : vector<3xi32>
  %differences, %borrows = arith.subui_extended %xs, %ys : vector<3xi32>, vector<3xi1>
  vector.print %differences : vector<3xi32>
  vector.print %borrows : vector<3xi1>

  // 1 + 2^-8 is a tie for bf16.
  %half = arith.constant 1.00390625 : f16
  %even = arith.convertf %half : f16 to bf16
  %up = arith.convertf %half upward : f16 to bf16
  %back = arith.convertf %up : bf16 to f16
  vector.print %even : bf16
  vector.print %back : f16

  %small = arith.constant dense<[0x80000001, 0x007FFFFF, 0x00800000, 0x7F800000]> : vector<4xf32>
  %flushed = arith.flush_denormals %small : vector<4xf32>
  %flushed_bits = arith.bitcast %flushed : vector<4xf32> to vector<4xi32>
  vector.print %flushed_bits : vector<4xi32>

  // 1 is 1065353216, and 1 + 2^-24 is a tie.
  %one = arith.constant 1.0 : f32
  %three = arith.constant 3.0 : f32
  %tie = arith.constant 0x33800000 : f32
  %a = arith.addf %one, %tie to_nearest_even : f32
  %b = arith.addf %one, %tie to_nearest_away : f32
  %c = arith.subf %one, %one downward : f32
  %d = arith.divf %one, %three toward_zero fastmath<nnan> : f32
  %e = math.fma %tie, %tie, %one upward : f32
  call @show(%a) : (f32) -> ()
  call @show(%b) : (f32) -> ()
  call @show(%c) : (f32) -> ()
  call @show(%d) : (f32) -> ()
  call @show(%e) : (f32) -> ()

  // The square of 1 + 2^-52 is just above 1 + 2^-51.
  %first = arith.constant 0 : index
  %tensor = arith.constant dense<0x3FF0000000000001> : tensor<2xf64>
  %squares = arith.mulf %tensor, %tensor upward : tensor<2xf64>
  %square = tensor.extract %squares[%first] : tensor<2xf64>
  %vector = vector.broadcast %square : f64 to vector<2xf64>
  %negated = arith.negf %vector : vector<2xf64>
  %product = arith.mulf %vector, %negated downward : vector<2xf64>
  %low = arith.bitcast %product : vector<2xf64> to vector<2xi64>
  %digits = arith.trunci %low : vector<2xi64> to vector<2xi8>
  vector.print %digits : vector<2xi8>
  return
}
