// A reduction starts from a value that changes nothing, also in formats that have no infinity or no NaN.

func.func @in_a_loop(%x: f8E4M3FN, %y: f4E2M1FN, %z: f8E8M0FNU, %n: index) attributes {no_inline} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r:3 = scf.for %i = %zero to %n step %one iter_args(%a = %x, %b = %y, %c = %z) -> (f8E4M3FN, f4E2M1FN, f8E8M0FNU) {
    %0 = arith.minimumf %a, %x : f8E4M3FN
    %1 = arith.maxnumf %b, %y : f4E2M1FN
    %2 = arith.maximumf %c, %z : f8E8M0FNU
    scf.yield %0, %1, %2 : f8E4M3FN, f4E2M1FN, f8E8M0FNU
  }
  %0 = arith.extf %r#0 : f8E4M3FN to f32
  %1 = arith.extf %r#1 : f4E2M1FN to f32
  %2 = arith.extf %r#2 : f8E8M0FNU to f32
  vector.print %0 : f32
  vector.print %1 : f32
  vector.print %2 : f32
  return
}

func.func @main() {
  %n = arith.constant 64 : index
  %x = arith.constant 448.0 : f8E4M3FN
  %y = arith.constant -6.0 : f4E2M1FN
  %z = arith.constant 0.25 : f8E8M0FNU
  call @in_a_loop(%x, %y, %z, %n) : (f8E4M3FN, f4E2M1FN, f8E8M0FNU, index) -> ()

  %lanes = arith.constant dense<[-3.0, 7.0, -2.0]> : vector<3xf8E5M2FNUZ>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %masked = vector.mask %mask { vector.reduction <maximumf>, %lanes : vector<3xf8E5M2FNUZ> into f8E5M2FNUZ }
      : vector<3xi1> -> f8E5M2FNUZ
  %0 = arith.extf %masked : f8E5M2FNUZ to f32
  vector.print %0 : f32

  %parallel = affine.parallel (%i) = (0) to (3) reduce ("maximumf") -> f8E4M3FN {
    affine.yield %x : f8E4M3FN
  }
  %1 = arith.extf %parallel : f8E4M3FN to f32
  vector.print %1 : f32
  return
}
