// Vectors through loops, branches and calls: as pieces, as structs, and too large to write out.
func.func @swap(%a: vector<4xf32>, %b: vector<3xi1>) -> (vector<3xi1>, vector<4xf32>) {
  return %b, %a : vector<3xi1>, vector<4xf32>
}

func.func @fibonacci(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %small = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %odd = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %r:4 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %small, %b = %small, %c = %odd, %d = %odd)
      -> (vector<4xi32>, vector<4xi32>, vector<3xi32>, vector<3xi32>) {
    %ab = arith.addi %a, %b : vector<4xi32>
    %cd = arith.addi %c, %d : vector<3xi32>
    scf.yield %ab, %a, %cd, %c : vector<4xi32>, vector<4xi32>, vector<3xi32>, vector<3xi32>
  }
  vector.print %r#1 : vector<4xi32>
  vector.print %r#3 : vector<3xi32>
  return
}

func.func @blocks(%start: vector<2x3xi8>, %limit: i8) {
  cf.br ^loop(%start : vector<2x3xi8>)
^loop(%v: vector<2x3xi8>):
  %next = arith.addi %v, %start : vector<2x3xi8>
  %row = vector.extract %next[1] : vector<3xi8> from vector<2x3xi8>
  %sum = vector.reduction <add>, %row : vector<3xi8> into i8
  %is_small = arith.cmpi slt, %sum, %limit : i8
  cf.cond_br %is_small, ^loop(%next : vector<2x3xi8>), ^done
^done:
  vector.print %row : vector<3xi8>
  %chosen = arith.select %is_small, %start, %v : vector<2x3xi8>
  vector.print %chosen : vector<2x3xi8>
  return
}

func.func @large(%x: vector<64xf32>, %i: index) {
  %outer = vector.outerproduct %x, %x : vector<64xf32>, vector<64xf32>
  %square = vector.contract {
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %outer, %outer, %outer : vector<64x64xf32>, vector<64x64xf32> into vector<64x64xf32>
  %corner = vector.extract %square[%i, 63] : f32 from vector<64x64xf32>
  vector.print %corner : f32
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  %floats = arith.constant dense<[1.0, -0.0, 3.0, 4.0]> : vector<4xf32>
  %mask = vector.constant_mask [2] : vector<3xi1>
  %function = func.constant @swap : (vector<4xf32>, vector<3xi1>) -> (vector<3xi1>, vector<4xf32>)
  %m, %f = func.call_indirect %function(%floats, %mask) : (vector<4xf32>, vector<3xi1>) -> (vector<3xi1>, vector<4xf32>)
  vector.print %m : vector<3xi1>
  vector.print %f : vector<4xf32>
  call @fibonacci(%c5) : (index) -> ()
  %bytes = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %limit = arith.constant 50 : i8
  call @blocks(%bytes, %limit) : (vector<2x3xi8>, i8) -> ()
  %halves = arith.constant dense<0.5> : vector<64xf32>
  call @large(%halves, %c5) : (vector<64xf32>, index) -> ()
  return
}
