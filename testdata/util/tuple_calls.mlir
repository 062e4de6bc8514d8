// Tuples cross direct and indirect calls, branches and memory, whatever they hold.
!inner = tuple<i8, tuple<>, complex<f32>>
!odd = tuple<i1, i24, f16, i65, i256, !inner>

func.func private @nothing(%t: tuple<>) -> tuple<> {
  return %t : tuple<>
}

func.func private @wrap(%x: i32, %none: tuple<>) -> tuple<tuple<i32>> {
  %inner = util.pack %x : i32 -> tuple<i32>
  %outer = util.pack %inner : tuple<i32> -> tuple<tuple<i32>>
  return %outer : tuple<tuple<i32>>
}

func.func @swap(%t: tuple<i64, !util.varlen32>) -> tuple<!util.varlen32, i64> {
  %n, %s = util.unpack %t : tuple<i64, !util.varlen32> -> i64, !util.varlen32
  %swapped = util.pack %s, %n : !util.varlen32, i64 -> tuple<!util.varlen32, i64>
  cf.br ^done(%swapped : tuple<!util.varlen32, i64>)
^done(%result: tuple<!util.varlen32, i64>):
  return %result : tuple<!util.varlen32, i64>
}

func.func private @forget_rank(%m: memref<2xi32>) -> tuple<i1, memref<*xi32>> attributes {no_inline} {
  %false = arith.constant false
  %unranked = memref.cast %m : memref<2xi32> to memref<*xi32>
  %t = util.pack %false, %unranked : i1, memref<*xi32> -> tuple<i1, memref<*xi32>>
  return %t : tuple<i1, memref<*xi32>>
}

func.func private @calls() {
  %seven = arith.constant 7 : i32
  %empty = util.pack -> tuple<>
  %nothing = func.constant @nothing : (tuple<>) -> tuple<>
  %same = func.call_indirect %nothing(%empty) : (tuple<>) -> tuple<>
  "util.unpack"(%same) : (tuple<>) -> ()

  %wrap = func.constant @wrap : (i32, tuple<>) -> tuple<tuple<i32>>
  %slot = util.alloca() : <tuple<i8, (i32, tuple<>) -> tuple<tuple<i32>>>>
  util.storeelement %wrap : (i32, tuple<>) -> tuple<tuple<i32>>, %slot[1] : <tuple<i8, (i32, tuple<>) -> tuple<tuple<i32>>>>
  %loaded = util.loadelement %slot[1] : <tuple<i8, (i32, tuple<>) -> tuple<tuple<i32>>>> -> (i32, tuple<>) -> tuple<tuple<i32>>
  %outer = func.call_indirect %loaded(%seven, %same) : (i32, tuple<>) -> tuple<tuple<i32>>
  %inner = util.get_tuple %outer[0] : (tuple<tuple<i32>>) -> tuple<i32>
  %x = util.unpack %inner : tuple<i32> -> i32
  vector.print %x : i32

  %n = arith.constant -3 : i64
  %s = util.varlen32_create_const "more than twelve bytes"
  %t = util.pack %n, %s : i64, !util.varlen32 -> tuple<i64, !util.varlen32>
  %swap = func.constant @swap : (tuple<i64, !util.varlen32>) -> tuple<!util.varlen32, i64>
  %swapped = func.call_indirect %swap(%t) : (tuple<i64, !util.varlen32>) -> tuple<!util.varlen32, i64>
  %s2, %n2 = util.unpack %swapped : tuple<!util.varlen32, i64> -> !util.varlen32, i64
  %length = util.varlen32_getlen %s2
  vector.print %length : index
  vector.print %n2 : i64
  return
}

func.func private @memrefs() {
  %c1 = arith.constant 1 : index
  %answer = arith.constant 42 : i32
  %m = memref.alloc() : memref<2xi32>
  memref.store %answer, %m[%c1] : memref<2xi32>
  %t = func.call @forget_rank(%m) : (memref<2xi32>) -> tuple<i1, memref<*xi32>>
  %unranked = util.get_tuple %t[1] : (tuple<i1, memref<*xi32>>) -> memref<*xi32>
  %ranked = memref.cast %unranked : memref<*xi32> to memref<?xi32>
  %slot = util.alloc() : <memref<?xi32>>
  util.store %ranked : memref<?xi32>, %slot[] : <memref<?xi32>>

  %refs = memref.alloc() : memref<2x!util.ref<memref<?xi32>>>
  memref.store %slot, %refs[%c1] : memref<2x!util.ref<memref<?xi32>>>
  %view = memref.cast %refs : memref<2x!util.ref<memref<?xi32>>> to memref<?x!util.ref<memref<?xi32>>>
  %found = memref.load %view[%c1] : memref<?x!util.ref<memref<?xi32>>>
  %loaded = util.load %found[] : <memref<?xi32>> -> memref<?xi32>
  %x = memref.load %loaded[%c1] : memref<?xi32>
  vector.print %x : i32
  memref.dealloc %refs : memref<2x!util.ref<memref<?xi32>>>
  util.dealloc %slot : <memref<?xi32>>
  memref.dealloc %m : memref<2xi32>
  return
}

func.func private @odd_widths() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %i24 = arith.constant -5 : i24
  %f16 = arith.constant 1.5 : f16
  %i65 = arith.constant -6 : i65
  %i256 = arith.constant -7 : i256
  %i8 = arith.constant 8 : i8
  %z = complex.constant [2.0 : f32, 3.0 : f32] : complex<f32>
  %empty = util.undef : tuple<>
  %inner = util.pack %i8, %empty, %z : i8, tuple<>, complex<f32> -> !inner
  %row = util.pack %true, %i24, %f16, %i65, %i256, %inner : i1, i24, f16, i65, i256, !inner -> !odd
  %rows = util.alloc(%c2) : <!odd>
  util.store %row : !odd, %rows[%c1] : <!odd>
  %copy = util.load %rows[%c1] : <!odd> -> !odd
  util.dealloc %rows : <!odd>
  %m:6 = util.unpack %copy : !odd -> i1, i24, f16, i65, i256, !inner
  %a = arith.extsi %m#1 : i24 to i64
  %b = arith.extf %m#2 : f16 to f32
  %c = arith.trunci %m#3 : i65 to i64
  %d = arith.trunci %m#4 : i256 to i64
  %z2 = util.get_tuple %m#5[2] : (!inner) -> complex<f32>
  %im = complex.im %z2 : complex<f32>
  %size = util.sizeof !odd
  %f80 = util.sizeof f80
  vector.print %m#0 : i1
  vector.print %a : i64
  vector.print %b : f32
  vector.print %c : i64
  vector.print %d : i64
  vector.print %im : f32
  vector.print %size : index
  vector.print %f80 : index

  // Only the one bit of a wide integer changes.
  %ones = arith.constant -1 : i128
  %false = arith.constant false
  %cleared = util.set_bit_const %ones : i128, %false, 3 -> i128
  %low = util.is_bit_set_const %cleared : i128, 3
  %high = util.is_bit_set_const %cleared : i128, 127
  vector.print %low : i1
  vector.print %high : i1
  return
}

func.func @main() {
  func.call @calls() : () -> ()
  func.call @memrefs() : () -> ()
  func.call @odd_widths() : () -> ()
  return
}
