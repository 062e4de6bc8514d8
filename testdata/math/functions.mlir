// Every op of the math dialect.

func.func @show(%x: f64, %y: f64, %n: i32) attributes {no_inline} {
  %absf = math.absf %x : f64
  vector.print %absf : f64
  %acos = math.acos %x : f64
  vector.print %acos : f64
  %asin = math.asin %x : f64
  vector.print %asin : f64
  %atan = math.atan %x : f64
  vector.print %atan : f64
  %atanh = math.atanh %x : f64
  vector.print %atanh : f64
  %asinh = math.asinh %x : f64
  vector.print %asinh : f64
  %cbrt = math.cbrt %x : f64
  vector.print %cbrt : f64
  %ceil = math.ceil %x : f64
  vector.print %ceil : f64
  %cos = math.cos %x : f64
  vector.print %cos : f64
  %cosh = math.cosh %x : f64
  vector.print %cosh : f64
  %erf = math.erf %x : f64
  vector.print %erf : f64
  %erfc = math.erfc %x : f64
  vector.print %erfc : f64
  %exp = math.exp %x : f64
  vector.print %exp : f64
  %exp2 = math.exp2 %x : f64
  vector.print %exp2 : f64
  %expm1 = math.expm1 %x : f64
  vector.print %expm1 : f64
  %floor = math.floor %x : f64
  vector.print %floor : f64
  %log1p = math.log1p %x : f64
  vector.print %log1p : f64
  %round = math.round %x : f64
  vector.print %round : f64
  %roundeven = math.roundeven %x : f64
  vector.print %roundeven : f64
  %sin = math.sin %x : f64
  vector.print %sin : f64
  %sinh = math.sinh %x : f64
  vector.print %sinh : f64
  %tan = math.tan %x : f64
  vector.print %tan : f64
  %tanh = math.tanh %x : f64
  vector.print %tanh : f64
  %trunc = math.trunc %x : f64
  vector.print %trunc : f64
  %acosh = math.acosh %y : f64
  vector.print %acosh : f64
  %log = math.log %y : f64
  vector.print %log : f64
  %log2 = math.log2 %y : f64
  vector.print %log2 : f64
  %log10 = math.log10 %y : f64
  vector.print %log10 : f64
  %rsqrt = math.rsqrt %y : f64
  vector.print %rsqrt : f64
  %sqrt = math.sqrt %y : f64
  vector.print %sqrt : f64
  %atan2 = math.atan2 %y, %x : f64
  vector.print %atan2 : f64
  %copysign = math.copysign %y, %x : f64
  vector.print %copysign : f64
  %powf = math.powf %y, %x : f64
  vector.print %powf : f64
  %fma = math.fma %x, %y, %x : f64
  vector.print %fma : f64
  %fpowi = math.fpowi %y, %n : f64, i32
  vector.print %fpowi : f64
  %ipowi = math.ipowi %n, %n : i32
  vector.print %ipowi : i32
  %clampf = math.clampf %fpowi to [%x, %y] : f64
  vector.print %clampf : f64
  %sine, %cosine = math.sincos %x : f64
  vector.print %cosine : f64
  %absi = math.absi %n : i32
  vector.print %absi : i32
  %ctlz = math.ctlz %n : i32
  vector.print %ctlz : i32
  %cttz = math.cttz %n : i32
  vector.print %cttz : i32
  %ctpop = math.ctpop %n : i32
  vector.print %ctpop : i32
  %isnan = math.isnan %x : f64
  vector.print %isnan : i1
  %isinf = math.isinf %x : f64
  vector.print %isinf : i1
  %isfinite = math.isfinite %x : f64
  vector.print %isfinite : i1
  %isnormal = math.isnormal %x : f64
  vector.print %isnormal : i1
  return
}

func.func @main() {
  %a0 = arith.constant -0.5 : f64
  %b0 = arith.constant 2.5 : f64
  %c0 = arith.constant 3 : i32
  call @show(%a0, %b0, %c0) : (f64, f64, i32) -> ()
  %a1 = arith.constant 0.0 : f64
  %b1 = arith.constant 1.0 : f64
  %c1 = arith.constant -2 : i32
  call @show(%a1, %b1, %c1) : (f64, f64, i32) -> ()
  return
}
