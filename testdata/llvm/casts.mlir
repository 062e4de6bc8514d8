// What a partial conversion to the llvm dialect leaves between the two worlds.
// not on pcc: it loses a parameter, and stops
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
!view = memref<?xf32, strided<[?], offset: ?>>
!rows = !llvm.array<2 x vector<2xi64>>

llvm.func @printMemrefF32(i64, !llvm.ptr)

llvm.func @every_other(%all: !descriptor) -> !descriptor {
  %two = llvm.mlir.constant(2 : index) : i64
  %size = llvm.extractvalue %all[3, 0] : !descriptor
  %half = llvm.sdiv %size, %two : i64
  %shorter = llvm.insertvalue %half, %all[3, 0] : !descriptor
  %strided = llvm.insertvalue %two, %shorter[4, 0] : !descriptor
  llvm.return %strided : !descriptor
}

func.func @main() {
  %buffer = memref.alloca() : memref<4xf32>
  %numbers = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
  %bare = builtin.unrealized_conversion_cast %buffer : memref<4xf32> to !llvm.ptr
  llvm.store %numbers, %bare {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
  %all = builtin.unrealized_conversion_cast %buffer : memref<4xf32> to !descriptor
  %some = llvm.call @every_other(%all) : (!descriptor) -> !descriptor
  %view = builtin.unrealized_conversion_cast %some : !descriptor to !view
  %one = llvm.mlir.constant(1 : i64) : i64
  %i = builtin.unrealized_conversion_cast %one : i64 to index
  %third = memref.load %view[%i] : !view
  vector.print %third : f32

  %pointers = memref.alloca() : memref<!llvm.ptr>
  %place = llvm.alloca %one x !descriptor : (i64) -> !llvm.ptr
  memref.store %place, %pointers[] : memref<!llvm.ptr>
  %same = memref.load %pointers[] : memref<!llvm.ptr>
  llvm.store %some, %same : !descriptor, !llvm.ptr
  llvm.call @printMemrefF32(%one, %place) : (i64, !llvm.ptr) -> ()

  %parts = llvm.mlir.constant([1.5 : f32, -2.0 : f32]) : !llvm.struct<(f32, f32)>
  %z = builtin.unrealized_conversion_cast %parts : !llvm.struct<(f32, f32)> to complex<f32>
  %length = complex.abs %z : complex<f32>
  vector.print %length : f32

  %matrix = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xindex>
  %rows = builtin.unrealized_conversion_cast %matrix : vector<2x2xindex> to !rows
  %last = llvm.extractvalue %rows[1] : !rows
  %twice = llvm.insertvalue %last, %rows[0] : !rows
  %again = builtin.unrealized_conversion_cast %twice : !rows to vector<2x2xindex>
  vector.print %again : vector<2x2xindex>
  return
}
