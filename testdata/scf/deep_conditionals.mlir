// A chain of conditionals so deep that its end is written with jumps, for MSVC. The last few links have statements
// before and after the next one, a loop, a local array, and results that swap.

func.func @pick(%n: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %k0 = arith.constant 0 : i32  %is0 = arith.cmpi eq, %n, %k0 : i32
  %r0:2 = scf.if %is0 -> (i32, i32) { vector.print %k0 : i32  scf.yield %k0, %one : i32, i32 } else {
  %k1 = arith.constant 1 : i32  %is1 = arith.cmpi eq, %n, %k1 : i32
  %r1:2 = scf.if %is1 -> (i32, i32) { vector.print %k1 : i32  scf.yield %k1, %one : i32, i32 } else {
  %k2 = arith.constant 2 : i32  %is2 = arith.cmpi eq, %n, %k2 : i32
  %r2:2 = scf.if %is2 -> (i32, i32) { vector.print %k2 : i32  scf.yield %k2, %one : i32, i32 } else {
  %k3 = arith.constant 3 : i32  %is3 = arith.cmpi eq, %n, %k3 : i32
  %r3:2 = scf.if %is3 -> (i32, i32) { vector.print %k3 : i32  scf.yield %k3, %one : i32, i32 } else {
  %k4 = arith.constant 4 : i32  %is4 = arith.cmpi eq, %n, %k4 : i32
  %r4:2 = scf.if %is4 -> (i32, i32) { vector.print %k4 : i32  scf.yield %k4, %one : i32, i32 } else {
  %k5 = arith.constant 5 : i32  %is5 = arith.cmpi eq, %n, %k5 : i32
  %r5:2 = scf.if %is5 -> (i32, i32) { vector.print %k5 : i32  scf.yield %k5, %one : i32, i32 } else {
  %k6 = arith.constant 6 : i32  %is6 = arith.cmpi eq, %n, %k6 : i32
  %r6:2 = scf.if %is6 -> (i32, i32) { vector.print %k6 : i32  scf.yield %k6, %one : i32, i32 } else {
  %k7 = arith.constant 7 : i32  %is7 = arith.cmpi eq, %n, %k7 : i32
  %r7:2 = scf.if %is7 -> (i32, i32) { vector.print %k7 : i32  scf.yield %k7, %one : i32, i32 } else {
  %k8 = arith.constant 8 : i32  %is8 = arith.cmpi eq, %n, %k8 : i32
  %r8:2 = scf.if %is8 -> (i32, i32) { vector.print %k8 : i32  scf.yield %k8, %one : i32, i32 } else {
  %k9 = arith.constant 9 : i32  %is9 = arith.cmpi eq, %n, %k9 : i32
  %r9:2 = scf.if %is9 -> (i32, i32) { vector.print %k9 : i32  scf.yield %k9, %one : i32, i32 } else {
  %k10 = arith.constant 10 : i32  %is10 = arith.cmpi eq, %n, %k10 : i32
  %r10:2 = scf.if %is10 -> (i32, i32) { vector.print %k10 : i32  scf.yield %k10, %one : i32, i32 } else {
  %k11 = arith.constant 11 : i32  %is11 = arith.cmpi eq, %n, %k11 : i32
  %r11:2 = scf.if %is11 -> (i32, i32) { vector.print %k11 : i32  scf.yield %k11, %one : i32, i32 } else {
  %k12 = arith.constant 12 : i32  %is12 = arith.cmpi eq, %n, %k12 : i32
  %r12:2 = scf.if %is12 -> (i32, i32) { vector.print %k12 : i32  scf.yield %k12, %one : i32, i32 } else {
  %k13 = arith.constant 13 : i32  %is13 = arith.cmpi eq, %n, %k13 : i32
  %r13:2 = scf.if %is13 -> (i32, i32) { vector.print %k13 : i32  scf.yield %k13, %one : i32, i32 } else {
  %k14 = arith.constant 14 : i32  %is14 = arith.cmpi eq, %n, %k14 : i32
  %r14:2 = scf.if %is14 -> (i32, i32) { vector.print %k14 : i32  scf.yield %k14, %one : i32, i32 } else {
  %k15 = arith.constant 15 : i32  %is15 = arith.cmpi eq, %n, %k15 : i32
  %r15:2 = scf.if %is15 -> (i32, i32) { vector.print %k15 : i32  scf.yield %k15, %one : i32, i32 } else {
  %k16 = arith.constant 16 : i32  %is16 = arith.cmpi eq, %n, %k16 : i32
  %r16:2 = scf.if %is16 -> (i32, i32) { vector.print %k16 : i32  scf.yield %k16, %one : i32, i32 } else {
  %k17 = arith.constant 17 : i32  %is17 = arith.cmpi eq, %n, %k17 : i32
  %r17:2 = scf.if %is17 -> (i32, i32) { vector.print %k17 : i32  scf.yield %k17, %one : i32, i32 } else {
  %k18 = arith.constant 18 : i32  %is18 = arith.cmpi eq, %n, %k18 : i32
  %r18:2 = scf.if %is18 -> (i32, i32) { vector.print %k18 : i32  scf.yield %k18, %one : i32, i32 } else {
  %k19 = arith.constant 19 : i32  %is19 = arith.cmpi eq, %n, %k19 : i32
  %r19:2 = scf.if %is19 -> (i32, i32) { vector.print %k19 : i32  scf.yield %k19, %one : i32, i32 } else {
  %k20 = arith.constant 20 : i32  %is20 = arith.cmpi eq, %n, %k20 : i32
  %r20:2 = scf.if %is20 -> (i32, i32) { vector.print %k20 : i32  scf.yield %k20, %one : i32, i32 } else {
  %k21 = arith.constant 21 : i32  %is21 = arith.cmpi eq, %n, %k21 : i32
  %r21:2 = scf.if %is21 -> (i32, i32) { vector.print %k21 : i32  scf.yield %k21, %one : i32, i32 } else {
  %k22 = arith.constant 22 : i32  %is22 = arith.cmpi eq, %n, %k22 : i32
  %r22:2 = scf.if %is22 -> (i32, i32) { vector.print %k22 : i32  scf.yield %k22, %one : i32, i32 } else {
  %k23 = arith.constant 23 : i32  %is23 = arith.cmpi eq, %n, %k23 : i32
  %r23:2 = scf.if %is23 -> (i32, i32) { vector.print %k23 : i32  scf.yield %k23, %one : i32, i32 } else {
  %k24 = arith.constant 24 : i32  %is24 = arith.cmpi eq, %n, %k24 : i32
  %r24:2 = scf.if %is24 -> (i32, i32) { vector.print %k24 : i32  scf.yield %k24, %one : i32, i32 } else {
  %k25 = arith.constant 25 : i32  %is25 = arith.cmpi eq, %n, %k25 : i32
  %r25:2 = scf.if %is25 -> (i32, i32) { vector.print %k25 : i32  scf.yield %k25, %one : i32, i32 } else {
  %k26 = arith.constant 26 : i32  %is26 = arith.cmpi eq, %n, %k26 : i32
  %r26:2 = scf.if %is26 -> (i32, i32) { vector.print %k26 : i32  scf.yield %k26, %one : i32, i32 } else {
  %k27 = arith.constant 27 : i32  %is27 = arith.cmpi eq, %n, %k27 : i32
  %r27:2 = scf.if %is27 -> (i32, i32) { vector.print %k27 : i32  scf.yield %k27, %one : i32, i32 } else {
  %k28 = arith.constant 28 : i32  %is28 = arith.cmpi eq, %n, %k28 : i32
  %r28:2 = scf.if %is28 -> (i32, i32) { vector.print %k28 : i32  scf.yield %k28, %one : i32, i32 } else {
  %k29 = arith.constant 29 : i32  %is29 = arith.cmpi eq, %n, %k29 : i32
  %r29:2 = scf.if %is29 -> (i32, i32) { vector.print %k29 : i32  scf.yield %k29, %one : i32, i32 } else {
  %k30 = arith.constant 30 : i32  %is30 = arith.cmpi eq, %n, %k30 : i32
  %r30:2 = scf.if %is30 -> (i32, i32) { vector.print %k30 : i32  scf.yield %k30, %one : i32, i32 } else {
  %k31 = arith.constant 31 : i32  %is31 = arith.cmpi eq, %n, %k31 : i32
  %r31:2 = scf.if %is31 -> (i32, i32) { vector.print %k31 : i32  scf.yield %k31, %one : i32, i32 } else {
  %k32 = arith.constant 32 : i32  %is32 = arith.cmpi eq, %n, %k32 : i32
  %r32:2 = scf.if %is32 -> (i32, i32) { vector.print %k32 : i32  scf.yield %k32, %one : i32, i32 } else {
  %k33 = arith.constant 33 : i32  %is33 = arith.cmpi eq, %n, %k33 : i32
  %r33:2 = scf.if %is33 -> (i32, i32) { vector.print %k33 : i32  scf.yield %k33, %one : i32, i32 } else {
  %k34 = arith.constant 34 : i32  %is34 = arith.cmpi eq, %n, %k34 : i32
  %r34:2 = scf.if %is34 -> (i32, i32) { vector.print %k34 : i32  scf.yield %k34, %one : i32, i32 } else {
  %k35 = arith.constant 35 : i32  %is35 = arith.cmpi eq, %n, %k35 : i32
  %r35:2 = scf.if %is35 -> (i32, i32) { vector.print %k35 : i32  scf.yield %k35, %one : i32, i32 } else {
  %k36 = arith.constant 36 : i32  %is36 = arith.cmpi eq, %n, %k36 : i32
  %r36:2 = scf.if %is36 -> (i32, i32) { vector.print %k36 : i32  scf.yield %k36, %one : i32, i32 } else {
  %k37 = arith.constant 37 : i32  %is37 = arith.cmpi eq, %n, %k37 : i32
  %r37:2 = scf.if %is37 -> (i32, i32) { vector.print %k37 : i32  scf.yield %k37, %one : i32, i32 } else {
  %k38 = arith.constant 38 : i32  %is38 = arith.cmpi eq, %n, %k38 : i32
  %r38:2 = scf.if %is38 -> (i32, i32) { vector.print %k38 : i32  scf.yield %k38, %one : i32, i32 } else {
  %k39 = arith.constant 39 : i32  %is39 = arith.cmpi eq, %n, %k39 : i32
  %r39:2 = scf.if %is39 -> (i32, i32) { vector.print %k39 : i32  scf.yield %k39, %one : i32, i32 } else {
  %k40 = arith.constant 40 : i32  %is40 = arith.cmpi eq, %n, %k40 : i32
  %r40:2 = scf.if %is40 -> (i32, i32) { vector.print %k40 : i32  scf.yield %k40, %one : i32, i32 } else {
  %k41 = arith.constant 41 : i32  %is41 = arith.cmpi eq, %n, %k41 : i32
  %r41:2 = scf.if %is41 -> (i32, i32) { vector.print %k41 : i32  scf.yield %k41, %one : i32, i32 } else {
  %k42 = arith.constant 42 : i32  %is42 = arith.cmpi eq, %n, %k42 : i32
  %r42:2 = scf.if %is42 -> (i32, i32) { vector.print %k42 : i32  scf.yield %k42, %one : i32, i32 } else {
  %k43 = arith.constant 43 : i32  %is43 = arith.cmpi eq, %n, %k43 : i32
  %r43:2 = scf.if %is43 -> (i32, i32) { vector.print %k43 : i32  scf.yield %k43, %one : i32, i32 } else {
    %cell = memref.alloca() : memref<i32>
    memref.store %n, %cell[] : memref<i32>
    %sum = scf.for %i = %k0 to %n step %one iter_args(%so_far = %k0) -> i32 : i32 {
      %next = arith.addi %so_far, %i : i32
      scf.yield %next : i32
    }
    %is_odd = arith.trunci %n : i32 to i1
    scf.if %is_odd {
      vector.print %sum : i32
      memref.store %sum, %cell[] : memref<i32>
    }
    %kept = memref.load %cell[] : memref<i32>
    scf.yield %kept, %n : i32, i32
  }
  %more = arith.addi %r43#0, %one : i32
  scf.yield %r43#1, %more : i32, i32 }
  scf.yield %r42#0, %r42#1 : i32, i32 }
  scf.yield %r41#0, %r41#1 : i32, i32 }
  scf.yield %r40#0, %r40#1 : i32, i32 }
  scf.yield %r39#0, %r39#1 : i32, i32 }
  scf.yield %r38#0, %r38#1 : i32, i32 }
  scf.yield %r37#0, %r37#1 : i32, i32 }
  scf.yield %r36#0, %r36#1 : i32, i32 }
  scf.yield %r35#0, %r35#1 : i32, i32 }
  scf.yield %r34#0, %r34#1 : i32, i32 }
  scf.yield %r33#0, %r33#1 : i32, i32 }
  scf.yield %r32#0, %r32#1 : i32, i32 }
  scf.yield %r31#0, %r31#1 : i32, i32 }
  scf.yield %r30#0, %r30#1 : i32, i32 }
  scf.yield %r29#0, %r29#1 : i32, i32 }
  scf.yield %r28#0, %r28#1 : i32, i32 }
  scf.yield %r27#0, %r27#1 : i32, i32 }
  scf.yield %r26#0, %r26#1 : i32, i32 }
  scf.yield %r25#0, %r25#1 : i32, i32 }
  scf.yield %r24#0, %r24#1 : i32, i32 }
  scf.yield %r23#0, %r23#1 : i32, i32 }
  scf.yield %r22#0, %r22#1 : i32, i32 }
  scf.yield %r21#0, %r21#1 : i32, i32 }
  scf.yield %r20#0, %r20#1 : i32, i32 }
  scf.yield %r19#0, %r19#1 : i32, i32 }
  scf.yield %r18#0, %r18#1 : i32, i32 }
  scf.yield %r17#0, %r17#1 : i32, i32 }
  scf.yield %r16#0, %r16#1 : i32, i32 }
  scf.yield %r15#0, %r15#1 : i32, i32 }
  scf.yield %r14#0, %r14#1 : i32, i32 }
  scf.yield %r13#0, %r13#1 : i32, i32 }
  scf.yield %r12#0, %r12#1 : i32, i32 }
  scf.yield %r11#0, %r11#1 : i32, i32 }
  scf.yield %r10#0, %r10#1 : i32, i32 }
  scf.yield %r9#0, %r9#1 : i32, i32 }
  scf.yield %r8#0, %r8#1 : i32, i32 }
  scf.yield %r7#0, %r7#1 : i32, i32 }
  scf.yield %r6#0, %r6#1 : i32, i32 }
  scf.yield %r5#0, %r5#1 : i32, i32 }
  scf.yield %r4#0, %r4#1 : i32, i32 }
  scf.yield %r3#0, %r3#1 : i32, i32 }
  scf.yield %r2#0, %r2#1 : i32, i32 }
  scf.yield %r1#0, %r1#1 : i32, i32 }
  return %r0#0, %r0#1 : i32, i32
}

func.func @main() {
  %first = arith.constant 38 : i32
  %end = arith.constant 46 : i32
  %one = arith.constant 1 : i32
  scf.for %n = %first to %end step %one : i32 {
    %a, %b = func.call @pick(%n) : (i32) -> (i32, i32)
    vector.print %a : i32
    vector.print %b : i32
  }
  return
}
