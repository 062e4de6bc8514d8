// irc: --checks
// cc: -DIRC_FAIL=on_failure
// faults.c calls @attempt with each case, and with numbers just inside and just outside what it allows.
func.func @attempt(%case: index, %n: index, %m: memref<4x8xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %k = arith.index_cast %n : index to i32
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %result = scf.index_switch %case -> i32
  case 0 {
    %0 = affine.for %i = 0 to 1 iter_args(%a = %zero) -> i32 {
      %1 = memref.load %m[%c2, %n] : memref<4x8xi32> loc("model.py":12:5)
      affine.yield %1 : i32
    }
    scf.yield %0 : i32
  }
  case 1 {
    %0 = tensor.insert %k into %t[%n] : tensor<3xi32>
    %1 = tensor.extract %0[%c0] : tensor<3xi32>
    scf.yield %1 : i32
  }
  case 2 {
    %0 = memref.subview %m[0, %n] [4, 3] [1, 2] : memref<4x8xi32> to memref<4x3xi32, strided<[8, 2], offset: ?>>
    scf.yield %zero : i32
  }
  case 3 {
    %least = arith.constant -2147483648 : i32
    %0 = arith.floordivsi %least, %k : i32
    scf.yield %0 : i32
  }
  case 4 {
    %0 = vector.broadcast %k : i32 to vector<2x2xi32>
    %1 = arith.remui %0, %0 : vector<2x2xi32>
    scf.yield %zero : i32
  }
  case 5 {
    %0 = tensor.empty(%n) : tensor<?xi32>
    %1 = tensor.cast %0 : tensor<?xi32> to tensor<3xi32>
    scf.yield %zero : i32
  }
  case 6 {
    %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%n] : memref<4x8xi32> to memref<4xi32, strided<[?]>>
    %1 = memref.cast %0 : memref<4xi32, strided<[?]>> to memref<*xi32>
    %2 = memref.cast %1 : memref<*xi32> to memref<4xi32>
    scf.yield %zero : i32
  }
  case 7 {
    %0 = arith.sitofp %k : i32 to f32
    %1 = arith.fptosi %0 : f32 to i8
    %2 = arith.extsi %1 : i8 to i32
    scf.yield %2 : i32
  }
  case 8 {
    %0 = tensor.empty(%n) : tensor<?xi32>
    %1 = linalg.copy ins(%t : tensor<3xi32>) outs(%0 : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %zero : i32
  }
  case 9 {
    %0 = vector.transfer_read %m[%c0, %n], %zero {in_bounds = [true]} : memref<4x8xi32>, vector<4xi32>
    scf.yield %zero : i32
  }
  case 10 {
    %mask = vector.create_mask %n : vector<8xi1>
    %0 = vector.broadcast %k : i32 to vector<8xi32>
    vector.maskedstore %m[%c0, %c2], %mask, %0 : memref<4x8xi32>, vector<8xi1>, vector<8xi32>
    scf.yield %zero : i32
  }
  default {
    scf.yield %zero : i32
  }
  return %result : i32
}
