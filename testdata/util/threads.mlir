// cc: -pthread -fsanitize=thread
// The host runs one callback on several threads, which all update one aggregate.
// not on mingw: the host uses POSIX threads
// not on pcc: it loses a parameter, and stops
!totals = tuple<i64, f64, i8, i32, i128>

func.func private @run_on_threads((index, index, !util.ref<i8>) -> (), !util.ref<i8>, index)

func.func private @pipeline(%from: index, %to: index, %context: !util.ref<i8>) {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : i8
  %bit0 = arith.constant 1 : i8
  %half = arith.constant 0.5 : f64
  %wide = arith.constant 0xFFFFFFFFFFFFFFFF : i128
  %totals = util.generic_memref_cast %context : <i8> -> <!totals>
  %p0 = util.tupleelementptr %totals[0] : <!totals> -> <i64>
  %p1 = util.tupleelementptr %totals[1] : <!totals> -> <f64>
  %p2 = util.tupleelementptr %totals[2] : <!totals> -> <i8>
  %p3 = util.tupleelementptr %totals[3] : <!totals> -> <i32>
  %p4 = util.tupleelementptr %totals[4] : <!totals> -> <i128>
  %sum = util.to_memref %p0 : <i64> -> memref<i64>
  %halves = util.to_memref %p1 : <f64> -> memref<f64>
  %flags = util.to_memref %p2 : <i8> -> memref<i8>
  %largest = util.to_memref %p3 : <i32> -> memref<i32>
  %decimal = util.to_memref %p4 : <i128> -> memref<i128>
  // Scratch memory of both kinds must be each thread's own.
  %fixed = util.alloca() : <index>
  %sized = util.alloca(%to) : <index>
  scf.for %row = %from to %to step %c1 {
    util.store %row : index, %fixed[] : <index>
    %copy = util.load %fixed[] : <index> -> index
    util.store %copy : index, %sized[] : <index>
    %again = util.load %sized[] : <index> -> index
    %n = arith.index_cast %again : index to i64
    %n32 = arith.trunci %n : i64 to i32
    %n8 = arith.trunci %n : i64 to i8
    %position = arith.remui %n8, %c7 : i8
    %bit = arith.shli %bit0, %position : i8
    memref.atomic_rmw addi %n, %sum[] : (i64, memref<i64>) -> i64
    memref.atomic_rmw addf %half, %halves[] : (f64, memref<f64>) -> f64
    memref.atomic_rmw ori %bit, %flags[] : (i8, memref<i8>) -> i8
    memref.atomic_rmw addi %wide, %decimal[] : (i128, memref<i128>) -> i128
    memref.generic_atomic_rmw %largest[] : memref<i32> {
    ^bb0(%current: i32):
      %larger = arith.maxsi %current, %n32 : i32
      memref.atomic_yield %larger : i32
    }
  }
  return
}

func.func @query() {
  %rows = arith.constant 40000 : index
  %c64 = arith.constant 64 : i128
  %i64 = arith.constant 0 : i64
  %f64 = arith.constant 0.0 : f64
  %i8 = arith.constant 0 : i8
  %i32 = arith.constant 0 : i32
  %i128 = arith.constant 0 : i128
  %totals = util.alloca() : <!totals>
  %zeros = util.pack %i64, %f64, %i8, %i32, %i128 : i64, f64, i8, i32, i128 -> !totals
  util.store %zeros : !totals, %totals[] : <!totals>
  %context = util.generic_memref_cast %totals : <!totals> -> <i8>
  %pipeline = func.constant @pipeline : (index, index, !util.ref<i8>) -> ()
  func.call @run_on_threads(%pipeline, %context, %rows) : ((index, index, !util.ref<i8>) -> (), !util.ref<i8>, index) -> ()
  %result = util.load %totals[] : <!totals> -> !totals
  %r:5 = util.unpack %result : !totals -> i64, f64, i8, i32, i128
  %shifted = arith.shrui %r#4, %c64 : i128
  %high = arith.trunci %shifted : i128 to i64
  %low = arith.trunci %r#4 : i128 to i64
  vector.print %r#0 : i64
  vector.print %r#1 : f64
  vector.print %r#2 : i8
  vector.print %r#3 : i32
  vector.print %high : i64
  vector.print %low : i64
  return
}
