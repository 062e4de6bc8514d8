// One product under schedules that are given, and not chosen. Each prints the same checksum.
!A = memref<10x5xi32>
!W = memref<11x5xi32>
!C = memref<10x11xi32>
#maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]

memref.global "private" constant @weights : !W = dense<[
  [-5, -2, -4, 0, -1],
  [2, 5, 3, -4, -5],
  [-2, 1, -1, 3, 2],
  [5, -3, -5, -1, -2],
  [1, 4, 2, -5, 5],
  [-3, 0, -2, 2, 1],
  [4, -4, 5, -2, -3],
  [0, 3, 1, 5, 4],
  [-4, -1, -3, 1, 0],
  [3, -5, 4, -3, -4],
  [-1, 2, 0, 4, 3]]>

// Prints a sum in which each element has its own weight, and clears them all.
func.func private @report(%c: !C) {
  %zero = arith.constant 0 : i32
  %prime = arith.constant 31 : i32
  %total = affine.for %at = 0 to 110 iter_args(%sum = %zero) -> i32 {
    %x = affine.load %c[%at floordiv 11, %at mod 11] : !C
    affine.store %zero, %c[%at floordiv 11, %at mod 11] : !C
    %scaled = arith.muli %sum, %prime : i32
    %next = arith.addi %scaled, %x : i32
    affine.yield %next : i32
  }
  vector.print %total : i32
  return
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %a = memref.alloca() : !A
  %c = memref.alloca() : !C
  %w = memref.get_global @weights : !W
  linalg.fill ins(%zero : i32) outs(%c : !C)
  affine.for %at = 0 to 50 {
    %x = arith.index_cast %at : index to i32
    affine.store %x, %a[%at floordiv 5, %at mod 5] : !A
  }

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [0, 1]}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [1, 0], tiles = [4, 8]}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [0, 1], jam = [0, 4]}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [1, 0], jam = [1, 3], unroll}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [0, 1], tiles = [0, 8], strip}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [0, 1], tiles = [0, 8], jam = [0, 2], strip}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [1, 0], tiles = [0, 4], strip, staging = "transpose"}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [0, 1], tiles = [2, 8], strip}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()

  linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : !A, !W) outs(%c : !C)
      attrs = {low.schedule = {order = [0, 1], tiles = [0, 8], jam = [0, 3], strip, staging = "pack"}} {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  func.call @report(%c) : (!C) -> ()
  return
}
