// irc: --fp=fast
// Every value is a small integer, so any order of additions gives the same sums.

// Of the numbers from %lo up to %hi: their sum, 1000 less their sum, and the largest.
func.func @totals(%lo: index, %hi: index) attributes {no_inline} {
  %one = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %thousand = arith.constant 1000.0 : f64
  %least = arith.constant -1000.0 : f64
  %r:3 = scf.for %i = %lo to %hi step %one iter_args(%sum = %zero, %rest = %thousand, %top = %least) -> (f64, f64, f64) {
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f64
    %0 = arith.addf %x, %sum : f64
    %1 = arith.subf %rest, %x : f64
    %2 = arith.maximumf %top, %x : f64
    scf.yield %0, %1, %2 : f64, f64, f64
  }
  vector.print %r#0 : f64 punctuation <comma>
  vector.print %r#1 : f64 punctuation <comma>
  vector.print %r#2 : f64
  return
}

// Each trip reads what the one before it wrote.
func.func @in_order(%m: memref<?xf32>, %n: index) -> f32 attributes {no_inline} {
  %one = arith.constant 1 : index
  %step = arith.constant 1.0 : f32
  %first = arith.constant -0.0 : f32
  %total = scf.for %i = %one to %n step %one iter_args(%sum = %first) -> f32 {
    %previous = arith.subi %i, %one : index
    %x = memref.load %m[%previous] : memref<?xf32>
    %y = arith.addf %x, %step : f32
    memref.store %y, %m[%i] : memref<?xf32>
    %next = arith.addf %sum, %y : f32
    scf.yield %next : f32
  }
  return %total : f32
}

func.func @repeated(%x: f32, %n: index) -> f32 attributes {no_inline} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %total = scf.for %i = %zero to %n step %one iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %total : f32
}

func.func @main() {
  %m40 = arith.constant -40 : index
  %c0 = arith.constant 0 : index
  %c31 = arith.constant 31 : index
  %c64 = arith.constant 64 : index
  %c101 = arith.constant 101 : index
  call @totals(%c0, %c31) : (index, index) -> ()
  call @totals(%c0, %c64) : (index, index) -> ()
  call @totals(%m40, %c101) : (index, index) -> ()
  call @totals(%c101, %m40) : (index, index) -> ()

  %m = memref.alloc(%c101) : memref<?xf32>
  %start = arith.constant 0.0 : f32
  memref.store %start, %m[%c0] : memref<?xf32>
  %counted = call @in_order(%m, %c101) : (memref<?xf32>, index) -> f32
  vector.print %counted : f32
  memref.dealloc %m : memref<?xf32>

  %negative_zero = arith.constant -0.0 : f32
  %zeros = call @repeated(%negative_zero, %c64) : (f32, index) -> f32
  vector.print %zeros : f32
  return
}
