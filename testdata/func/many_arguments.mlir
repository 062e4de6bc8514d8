// Each memref is nine arguments in C, so these functions have more than tcc can pass.
// not on pcc: it loses a parameter, and stops
!m = memref<1x1x2xi32>

func.func private @inner(%x: i8, %wide: i100,
    %m0: !m, %m1: !m, %m2: !m, %m3: !m, %m4: !m, %m5: !m, %m6: !m, %m7: !m, %m8: !m, %m9: !m,
    %m10: !m, %m11: !m, %m12: !m, %m13: !m, %m14: !m, %m15: !m, %m16: !m, %m17: !m, %m18: !m, %m19: !m,
    %m20: !m, %m21: !m, %m22: !m, %m23: !m, %m24: !m, %m25: !m, %m26: !m, %m27: !m, %m28: !m, %m29: !m) -> (i8, i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %m0[%c0, %c0, %c0] : !m
  %last = memref.load %m29[%c0, %c0, %c1] : !m
  %difference = arith.subi %first, %last : i32
  vector.print %wide : i100
  return %x, %difference : i8, i32
}

func.func @outer(%x: i8,
    %m0: !m, %m1: !m, %m2: !m, %m3: !m, %m4: !m, %m5: !m, %m6: !m, %m7: !m, %m8: !m, %m9: !m,
    %m10: !m, %m11: !m, %m12: !m, %m13: !m, %m14: !m, %m15: !m, %m16: !m, %m17: !m, %m18: !m, %m19: !m,
    %m20: !m, %m21: !m, %m22: !m, %m23: !m, %m24: !m, %m25: !m, %m26: !m, %m27: !m, %m28: !m, %m29: !m) -> i32 attributes {no_inline} {
  %wide = arith.extsi %x : i8 to i100
  %same, %difference = call @inner(%x, %wide,
      %m0, %m1, %m2, %m3, %m4, %m5, %m6, %m7, %m8, %m9, %m10, %m11, %m12, %m13, %m14,
      %m15, %m16, %m17, %m18, %m19, %m20, %m21, %m22, %m23, %m24, %m25, %m26, %m27, %m28, %m29)
      : (i8, i100, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m) -> (i8, i32)
  vector.print %same : i8
  return %difference : i32
}

memref.global "private" constant @a : !m = dense<[[[50, 1]]]>
memref.global "private" constant @b : !m = dense<[[[2, 8]]]>

func.func @main() {
  %x = arith.constant -3 : i8
  %a = memref.get_global @a : !m
  %b = memref.get_global @b : !m
  %difference = call @outer(%x,
      %a, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b, %b)
      : (i8, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m) -> i32
  vector.print %difference : i32
  return
}
