module {
  func.func @iterate(%arg0: index, %arg1: f32) -> (f32, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0:2 = scf.for %arg2 = %c0 to %arg0 step %c1 iter_args(%arg3 = %arg1, %arg4 = %c0) -> (f32, index) {
      %3 = arith.cmpi eq, %arg2, %arg4 : index
      %4 = scf.if %3 -> (f32) {
        %6 = arith.negf %arg3 : f32
        scf.yield %6 : f32
      } else {
        scf.yield %arg3 : f32
      }
      %5 = arith.addi %arg4, %c1 : index
      scf.yield %4, %5 : f32, index
    }
    %c0_0 = arith.constant 0 : index
    %c10 = arith.constant 10 : index
    %c2 = arith.constant 2 : index
    %1 = scf.for %arg2 = %c0_0 to %c10 step %c2 iter_args(%arg3 = %0#0) -> (f32) {
      %c0_1 = arith.constant 0 : index
      %c1_2 = arith.constant 1 : index
      scf.for %arg4 = %c0_1 to %arg2 step %c1_2 {
        %4 = arith.muli %arg2, %arg4 : index
      }
      %3 = arith.addf %arg3, %arg1 : f32
      scf.yield %3 : f32
    }
    %2 = scf.while (%arg2 = %0#1) : (index) -> index {
      %3 = arith.cmpi sgt, %arg2, %c1 : index
      scf.condition(%3) %arg2 : index
    } do {
    ^bb0(%arg2: index):
      %3 = arith.shrui %arg2, %c1 : index
      scf.yield %3 : index
    }
    return %1, %2 : f32, index
  }
}
