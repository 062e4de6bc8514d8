// Every float op rounds once, to its own type, whatever the C compiler would rather do. Each line fails on some
// target of scripts/portability without runtime/rounding.h. The inputs are in writable globals, so nothing is folded.

memref.global @x : memref<64xcomplex<f32>> = dense<(0.1, 0.7)>
memref.global @y : memref<64xcomplex<f32>> = dense<(0.7, 0.1)>
memref.global @z : memref<64xcomplex<f32>> = dense<(1.0, 1.0)>
memref.global @singles : memref<4xf32> = dense<[0.1, 0.7, -0.07, 0.0]>
// 1, and 2^-53 + 2^-78: their sum is just past a tie, which rounding to 64 bits first makes into one.
memref.global @doubles : memref<3xf64> = dense<[1.0, 0x3CA0000008000000, 0.1]>
memref.global @left : memref<16x64xf32> = dense<0.1>
memref.global @right : memref<64x32xf32> = dense<0.7>
memref.global @product : memref<16x32xf32> = dense<0.0>
memref.global @lanes : memref<8xf32> = dense<[0.1, 0.7, 0.1, 0.7, 0.1, 0.7, 0.1, 0.7]>

// Sums and differences of products in alternate lanes. The real parts are 0.
func.func @complex_products() {
  %c0 = arith.constant 0 : index
  %x = memref.get_global @x : memref<64xcomplex<f32>>
  %y = memref.get_global @y : memref<64xcomplex<f32>>
  %z = memref.get_global @z : memref<64xcomplex<f32>>
  linalg.mul ins(%x, %y : memref<64xcomplex<f32>>, memref<64xcomplex<f32>>) outs(%z : memref<64xcomplex<f32>>)
  %first = memref.load %z[%c0] : memref<64xcomplex<f32>>
  %re = complex.re %first : complex<f32>
  vector.print %re : f32
  return
}

// The same, in a vector.
func.func @alternate_lanes() {
  %c0 = arith.constant 0 : index
  %lanes = memref.get_global @lanes : memref<8xf32>
  %a = vector.load %lanes[%c0] : memref<8xf32>, vector<8xf32>
  %b = vector.shuffle %a, %a [1, 0, 3, 2, 5, 4, 7, 6] : vector<8xf32>, vector<8xf32>
  %c = arith.constant dense<[0.07, -0.07, 0.07, -0.07, 0.07, -0.07, 0.07, -0.07]> : vector<8xf32>
  %products = arith.mulf %a, %b : vector<8xf32>
  %sums = arith.addf %products, %c : vector<8xf32>
  %differences = arith.subf %products, %c : vector<8xf32>
  %both = vector.shuffle %differences, %sums [0, 9, 2, 11, 4, 13, 6, 15] : vector<8xf32>, vector<8xf32>
  vector.store %both, %lanes[%c0] : memref<8xf32>, vector<8xf32>
  vector.print %both : vector<8xf32>
  return
}

func.func @singles_and_constants() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %singles = memref.get_global @singles : memref<4xf32>
  %a = memref.load %singles[%c0] : memref<4xf32>
  %b = memref.load %singles[%c1] : memref<4xf32>
  %c = memref.load %singles[%c2] : memref<4xf32>
  %product = arith.mulf %a, %b : f32
  %sum = arith.addf %product, %c : f32
  vector.print %sum : f32

  %tenth = arith.constant 0.1 : f32
  %is_tenth = arith.cmpf oeq, %a, %tenth : f32
  vector.print %is_tenth : i1
  %difference = arith.subf %a, %tenth : f32
  vector.print %difference : f32
  return
}

func.func @doubles_round_once() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %doubles = memref.get_global @doubles : memref<3xf64>
  %one = memref.load %doubles[%c0] : memref<3xf64>
  %past_tie = memref.load %doubles[%c1] : memref<3xf64>
  %sum = arith.addf %one, %past_tie : f64
  %step = arith.subf %sum, %one : f64
  vector.print %step : f64

  %stored = memref.load %doubles[%c2] : memref<3xf64>
  %tenth = arith.constant 0.1 : f64
  %is_tenth = arith.cmpf oeq, %stored, %tenth : f64
  vector.print %is_tenth : i1
  return
}

// In the runtime's kernel, each element is `start` plus 64 products of `factor` and 0.7.
func.func @matrix_product(%start: f32, %factor: f32) {
  %c0 = arith.constant 0 : index
  %left = memref.get_global @left : memref<16x64xf32>
  %right = memref.get_global @right : memref<64x32xf32>
  %product = memref.get_global @product : memref<16x32xf32>
  linalg.fill ins(%factor : f32) outs(%left : memref<16x64xf32>)
  linalg.fill ins(%start : f32) outs(%product : memref<16x32xf32>)
  linalg.matmul ins(%left, %right : memref<16x64xf32>, memref<64x32xf32>) outs(%product : memref<16x32xf32>)
  %first = memref.load %product[%c0, %c0] : memref<16x32xf32>
  vector.print %first : f32
  return
}

func.func @main() {
  call @complex_products() : () -> ()
  call @alternate_lanes() : () -> ()
  call @singles_and_constants() : () -> ()
  call @doubles_round_once() : () -> ()

  %cancelling = arith.constant -4.48 : f32
  %tenth = arith.constant 0.1 : f32
  call @matrix_product(%cancelling, %tenth) : (f32, f32) -> ()
  // The vectors of 32-bit Arm would flush these to zero.
  %zero = arith.constant 0.0 : f32
  %subnormal = arith.constant 1.0e-40 : f32
  call @matrix_product(%zero, %subnormal) : (f32, f32) -> ()
  return
}
