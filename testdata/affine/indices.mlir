// Coordinates, sets, and bounds with several results.

func.func @show(%n: index, %size: index) attributes {no_inline} {
  %x, %y, %z = affine.delinearize_index %n into (%size, 4) : index, index, index
  %back = affine.linearize_index [%x, %y, %z] by (9, %size, 4) : index
  %0 = arith.index_cast %x : index to i32
  %1 = arith.index_cast %back : index to i32
  vector.print %0 : i32
  vector.print %y : index
  vector.print %z : index
  vector.print %1 : i32
  affine.for %i = max affine_map<()[s] -> (1, s - 2)>()[%size] to min affine_map<()[n] -> (9, n)>()[%n] step 2 {
    affine.if affine_set<(i)[s] : (i mod 3 == 0, i - s >= 0)>(%i)[%size] {
      vector.print %i : index
    } else {
      vector.print str "no\n"
    }
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %positive = arith.constant 35 : index
  %negative = arith.constant -5 : index
  call @show(%positive, %c3) : (index, index) -> ()
  call @show(%negative, %c3) : (index, index) -> ()
  return
}
