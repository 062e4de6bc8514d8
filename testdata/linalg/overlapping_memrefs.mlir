// A kernel takes its operands not to overlap, so where they do, the loops run in their own order.
func.func @add_one(%from: memref<?xi32, strided<[1], offset: ?>>, %to: memref<?xi32, strided<[1], offset: ?>>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%from : memref<?xi32, strided<[1], offset: ?>>) outs(%to : memref<?xi32, strided<[1], offset: ?>>) {
  ^bb0(%x: i32, %old: i32):
    %one = arith.constant 1 : i32
    %y = arith.addi %x, %one : i32
    linalg.yield %y : i32
  }
  return
}

func.func @last_after_shift(%shift: index, %count: index) {
  %c0 = arith.constant 0 : index
  %c99 = arith.constant 99 : index
  %zero = arith.constant 0 : i32
  %all = memref.alloc() : memref<200xi32>
  linalg.fill ins(%zero : i32) outs(%all : memref<200xi32>)
  %from = memref.subview %all[%c0] [%count] [1] : memref<200xi32> to memref<?xi32, strided<[1], offset: ?>>
  %to = memref.subview %all[%shift] [%count] [1] : memref<200xi32> to memref<?xi32, strided<[1], offset: ?>>
  func.call @add_one(%from, %to) : (memref<?xi32, strided<[1], offset: ?>>, memref<?xi32, strided<[1], offset: ?>>) -> ()
  %at = arith.addi %shift, %c99 : index
  %last = memref.load %all[%at] : memref<200xi32>
  vector.print %last : i32
  memref.dealloc %all : memref<200xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  func.call @last_after_shift(%c1, %c100) : (index, index) -> ()
  func.call @last_after_shift(%c100, %c100) : (index, index) -> ()
  func.call @last_after_shift(%c100, %c0) : (index, index) -> ()
  return
}
