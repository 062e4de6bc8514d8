// MLIR 16.
func.func @regroup(%flat: tensor<?xf32>) -> tensor<?x2xf32> {
  %pairs = tensor.expand_shape %flat [[0, 1]] : tensor<?xf32> into tensor<?x2xf32>
  return %pairs : tensor<?x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %data = arith.constant dense<[3.0, 1.0, 4.0, 1.5, 5.0, 9.0]> : tensor<6xf32>
  %flat = tensor.cast %data : tensor<6xf32> to tensor<?xf32>
  %pairs = call @regroup(%flat) : (tensor<?xf32>) -> tensor<?x2xf32>
  %rows = tensor.dim %pairs, %c0 : tensor<?x2xf32>
  vector.print %rows : index
  %buffer = memref.alloc(%rows) : memref<?x2xf32>
  memref.tensor_store %pairs, %buffer : memref<?x2xf32>
  memref.assume_alignment %buffer, 4 : memref<?x2xf32>

  %sum, %most = scf.parallel (%i) = (%c0) to (%rows) step (%c1) init (%zero, %zero) -> (f32, f32) {
    %x = memref.load %buffer[%i, %c0] : memref<?x2xf32>
    scf.reduce(%x) : f32 {
    ^bb0(%a: f32, %b: f32):
      %r = arith.addf %a, %b : f32
      scf.reduce.return %r : f32
    }
    %y = memref.load %buffer[%i, %c1] : memref<?x2xf32>
    scf.reduce(%y) : f32 {
    ^bb0(%a: f32, %b: f32):
      %r = arith.maxf %a, %b : f32
      scf.reduce.return %r : f32
    }
  }
  scf.foreach_thread (%i) in (%c3) {
    %old = memref.atomic_rmw minf %zero, %buffer[%i, %c0] : (f32, memref<?x2xf32>) -> f32
  }
  %view = bufferization.to_tensor %buffer : memref<?x2xf32>
  %again = bufferization.to_memref %view : memref<?x2xf32>
  %row = vector.load %again[%c1, %c0] : memref<?x2xf32>, vector<2xf32>
  vector.print %row : vector<2xf32>
  memref.dealloc %buffer : memref<?x2xf32>

  %one = arith.constant 1 : i8
  %sums = vector.splat %sum : vector<4xf32>
  %mixed = vector.insertelement %most, %sums[%one : i8] : vector<4xf32>
  %second = vector.extract %mixed[1] : vector<4xf32>
  vector.print %second : f32
  %least = vector.reduction <minf>, %mixed : vector<4xf32> into f32
  vector.print %least : f32

  %matrix = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<6xf32>
  %turned = vector.flat_transpose %matrix {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> -> vector<6xf32>
  vector.print %turned : vector<6xf32>
  %product = vector.matrix_multiply %matrix, %mixed {lhs_rows = 3 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
      : (vector<6xf32>, vector<4xf32>) -> vector<6xf32>
  vector.print %product : vector<6xf32>
  return
}
