// irc: --passes=split-sums,cse
func.func @maximum(%m: memref<40xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%most = %start) -> f32 {
    %x = memref.load %m[%i] : memref<40xf32>
    %next = arith.maximumf %most, %x : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @exact_sum_stays(%x: f32, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @sum_that_allows_it(%x: f32, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x fastmath<reassoc> : f32
    scf.yield %next : f32
  }
  return %r : f32
}
