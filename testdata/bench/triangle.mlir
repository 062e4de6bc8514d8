// The lower triangle of a matrix times its own transpose.
func.func @triangle(%n: index, %c: memref<?x?xf64>, %a: memref<?x?xf64>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      affine.for %k = 0 to %n {
        %0 = affine.load %a[%i, %k] : memref<?x?xf64>
        %1 = affine.load %a[%j, %k] : memref<?x?xf64>
        %2 = affine.load %c[%i, %j] : memref<?x?xf64>
        %3 = arith.mulf %0, %1 : f64
        %4 = arith.addf %2, %3 : f64
        affine.store %4, %c[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}

// Values from 0 to 1 that depend on the position.
func.func private @filled(%n: index, %seed: index) -> memref<?x?xf64> {
  %m = memref.alloc(%n, %n) : memref<?x?xf64>
  %scale = arith.constant 0.0078125 : f64
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %0 = affine.apply affine_map<(i, j)[seed] -> ((i * 37 + j * 11 + seed) mod 127 + 1)>(%i, %j)[%seed]
      %1 = arith.index_cast %0 : index to i32
      %2 = arith.sitofp %1 : i32 to f64
      %3 = arith.mulf %2, %scale : f64
      affine.store %3, %m[%i, %j] : memref<?x?xf64>
    }
  }
  return %m : memref<?x?xf64>
}

func.func @main() -> i32 {
  %n = arith.constant 800 : index
  %seed0 = arith.constant 0 : index
  %c = call @filled(%n, %seed0) : (index, index) -> memref<?x?xf64>
  %seed1 = arith.constant 5 : index
  %a = call @filled(%n, %seed1) : (index, index) -> memref<?x?xf64>
  func.call @triangle(%n, %c, %a) : (index, memref<?x?xf64>, memref<?x?xf64>) -> ()
  %zero = arith.constant 0.0 : f64
  %checksum = affine.for %i = 0 to %n iter_args(%sum = %zero) -> f64 {
    %0 = affine.load %c[%i, %i floordiv 2] : memref<?x?xf64>
    %1 = arith.addf %sum, %0 : f64
    affine.yield %1 : f64
  }
  vector.print %checksum : f64
  memref.dealloc %c : memref<?x?xf64>
  memref.dealloc %a : memref<?x?xf64>
  %ok = arith.constant 0 : i32
  return %ok : i32
}
