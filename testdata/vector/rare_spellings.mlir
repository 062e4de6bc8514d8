// Steps of integers and vectors of indices, which MLIR 23 added, and two forms that are seldom written.
func.func @main() {
  %steps = vector.step : vector<4xi16>
  vector.print %steps : vector<4xi16>

  %five = arith.constant 5 : index
  %linear = arith.constant dense<[0, 7, 14, -1]> : vector<4xindex>
  %rows, %columns = affine.delinearize_index %linear into (3, %five) : vector<4xindex>, vector<4xindex>
  %swapped = affine.linearize_index [%columns, %rows] by (5, 3) : vector<4xindex>
  vector.print %columns : vector<4xindex>
  vector.print %swapped : vector<4xindex>

  %a = arith.constant dense<[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]]> : vector<1x2x3xf32>
  %b = arith.constant dense<[[1.0, 10.0, 100.0]]> : vector<1x3xf32>
  %c = arith.constant dense<0.5> : vector<2xf32>
  %sums = vector.contract {
      indexing_maps = [affine_map<(u, i, k) -> (u, i, k)>, affine_map<(u, i, k) -> (u, k)>, affine_map<(u, i, k) -> (i)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c
      : vector<1x2x3xf32>, vector<1x3xf32> into vector<2xf32>
  vector.print %sums : vector<2xf32>

  %x = arith.constant 1.0 : f32
  %y = arith.constant 2.0 : f32
  %on = arith.constant dense<true> : vector<1xi1>
  %off = arith.constant dense<false> : vector<1xi1>
  %kept = vector.mask %on, %y { vector.yield %x : f32 } : vector<1xi1> -> f32
  %passed = vector.mask %off, %y { vector.yield %x : f32 } : vector<1xi1> -> f32
  vector.print %kept : f32
  vector.print %passed : f32
  return
}
