// irc: --fp=fast --passes=split-sums,approximate-math,cse
func.func @sum(%x: f32, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @only_f32(%x: f32, %wide: f64) -> (f32, f64) {
  %exp = math.exp %x : f32
  %log = math.log %exp : f32
  %tanh = math.tanh %log : f32
  %erf = math.erf %tanh : f32
  %exact = math.exp %wide : f64
  return %erf, %exact : f32, f64
}
