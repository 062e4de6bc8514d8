// Recursions 2,000 deep, whose last call alone needs 64 KB: in a branch, in a callee, or for a vector.
// not on msp430: its arrays are larger than memory there
func.func private @use(%table: memref<16384xi32>, %at: index) -> i32 attributes {no_inline} {
  %seven = arith.constant 7 : i32
  memref.store %seven, %table[%at] : memref<16384xi32>
  %x = memref.load %table[%at] : memref<16384xi32>
  return %x : i32
}

func.func private @mix(%below: i32, %n: index) -> i32 {
  %three = arith.constant 3 : i32
  %part = arith.divui %below, %three : i32
  %here = arith.index_cast %n : index to i32
  %sum = arith.addi %part, %here : i32
  return %sum : i32
}

func.func @in_branch(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bottom = arith.cmpi eq, %n, %c0 : index
  %result = scf.if %bottom -> i32 {
    %table = memref.alloca() {alignment = 256} : memref<16384xi32>
    %address = memref.extract_aligned_pointer_as_index %table : memref<16384xi32> -> index
    %c256 = arith.constant 256 : index
    %low = arith.remui %address, %c256 : index
    vector.print %low : index
    %x = func.call @use(%table, %low) : (memref<16384xi32>, index) -> i32
    scf.yield %x : i32
  } else {
    %m = arith.subi %n, %c1 : index
    %again = func.constant @in_branch : (index) -> i32
    %below = func.call @through(%again, %m) : ((index) -> i32, index) -> i32
    %x = func.call @mix(%below, %n) : (i32, index) -> i32
    scf.yield %x : i32
  }
  return %result : i32
}

func.func @through(%f: (index) -> i32, %n: index) -> i32 attributes {no_inline} {
  %x = func.call_indirect %f(%n) : (index) -> i32
  return %x : i32
}

func.func private @leaf(%at: index) -> i32 {
  %table = memref.alloca() : memref<16384xi32>
  %x = call @use(%table, %at) : (memref<16384xi32>, index) -> i32
  return %x : i32
}

func.func @in_callee(%n: index, %at: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bottom = arith.cmpi eq, %n, %c0 : index
  cf.cond_br %bottom, ^leaf, ^deeper
^leaf:
  %x = call @leaf(%at) : (index) -> i32
  return %x : i32
^deeper:
  %m = arith.subi %n, %c1 : index
  %below = call @in_callee(%m, %at) : (index, index) -> i32
  %y = call @mix(%below, %n) : (i32, index) -> i32
  return %y : i32
}

func.func private @lane(%at: index) -> i32 {
  %steps = vector.step : vector<16384xindex>
  %offsets = vector.broadcast %at : index to vector<16384xindex>
  %sums = arith.addi %steps, %offsets : vector<16384xindex>
  %lanes = arith.index_cast %sums : vector<16384xindex> to vector<16384xi32>
  %x = vector.extract %lanes[%at] : i32 from vector<16384xi32>
  return %x : i32
}

func.func @in_vector(%n: index, %at: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bottom = arith.cmpi eq, %n, %c0 : index
  %result = scf.if %bottom -> i32 {
    %x = func.call @lane(%at) : (index) -> i32
    vector.print %x : i32
    scf.yield %x : i32
  } else {
    %m = arith.subi %n, %c1 : index
    %below = func.call @in_vector(%m, %at) : (index, index) -> i32
    %x = func.call @mix(%below, %n) : (i32, index) -> i32
    scf.yield %x : i32
  }
  return %result : i32
}

!lanes = vector<16384xi32>

func.func private @twice(%lanes: !lanes) -> !lanes attributes {no_inline} {
  %sums = arith.addi %lanes, %lanes : !lanes
  return %sums : !lanes
}

func.func @in_carried_vector(%n: index, %at: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bottom = arith.cmpi eq, %n, %c0 : index
  %result = scf.if %bottom -> i32 {
    %ones = arith.constant dense<1> : !lanes
    %counts, %last = scf.for %i = %c0 to %at step %c1 iter_args(%lanes = %ones, %seen = %c0) -> (!lanes, index) {
      %more = arith.addi %lanes, %ones : !lanes
      scf.yield %more, %i : !lanes, index
    }
    %doubled = func.call @twice(%counts) : (!lanes) -> !lanes
    %x = vector.extract %doubled[%last] : i32 from !lanes
    vector.print %x : i32
    scf.yield %x : i32
  } else {
    %m = arith.subi %n, %c1 : index
    %below = func.call @in_carried_vector(%m, %at) : (index, index) -> i32
    %x = func.call @mix(%below, %n) : (i32, index) -> i32
    scf.yield %x : i32
  }
  return %result : i32
}

func.func @main() {
  %depth = arith.constant 2000 : index
  %at = arith.constant 21 : index
  %0 = call @in_branch(%depth) : (index) -> i32
  vector.print %0 : i32
  %1 = call @in_callee(%depth, %at) : (index, index) -> i32
  vector.print %1 : i32
  %2 = call @in_vector(%depth, %at) : (index, index) -> i32
  vector.print %2 : i32
  %3 = call @in_carried_vector(%depth, %at) : (index, index) -> i32
  vector.print %3 : i32
  return
}
