// The intrinsics on numbers, at the edges of their types.
!v = vector<6xi8>
!checked = !llvm.struct<(vector<6xi8>, vector<6xi1>)>

func.func @show(%checked: !checked) {
  %wrapped = llvm.extractvalue %checked[0] : !checked
  %overflows = llvm.extractvalue %checked[1] : !checked
  %digest = "llvm.intr.vector.reduce.xor"(%wrapped) : (!v) -> i8
  vector.print %digest : i8
  vector.print %overflows : vector<6xi1>
  return
}

func.func @main() {
  %a = llvm.mlir.constant(dense<[127, -128, -1, 0, 100, -100]> : !v) : !v
  %b = llvm.mlir.constant(dense<[1, -1, -128, -128, -28, 1]> : !v) : !v
  %by = llvm.mlir.constant(dense<[0, 1, 7, 3, 1, 2]> : !v) : !v
  %sadd = llvm.intr.sadd.sat(%a, %b) : (!v, !v) -> !v
  vector.print %sadd : !v
  %uadd = llvm.intr.uadd.sat(%a, %b) : (!v, !v) -> !v
  vector.print %uadd : !v
  %ssub = llvm.intr.ssub.sat(%a, %b) : (!v, !v) -> !v
  vector.print %ssub : !v
  %usub = llvm.intr.usub.sat(%a, %b) : (!v, !v) -> !v
  vector.print %usub : !v
  %sshl = llvm.intr.sshl.sat(%a, %by) : (!v, !v) -> !v
  vector.print %sshl : !v
  %ushl = llvm.intr.ushl.sat(%a, %by) : (!v, !v) -> !v
  vector.print %ushl : !v
  %checked_sadd = "llvm.intr.sadd.with.overflow"(%a, %b) : (!v, !v) -> !checked
  call @show(%checked_sadd) : (!checked) -> ()
  %checked_uadd = "llvm.intr.uadd.with.overflow"(%a, %b) : (!v, !v) -> !checked
  call @show(%checked_uadd) : (!checked) -> ()
  %checked_ssub = "llvm.intr.ssub.with.overflow"(%a, %b) : (!v, !v) -> !checked
  call @show(%checked_ssub) : (!checked) -> ()
  %checked_usub = "llvm.intr.usub.with.overflow"(%a, %b) : (!v, !v) -> !checked
  call @show(%checked_usub) : (!checked) -> ()
  %checked_smul = "llvm.intr.smul.with.overflow"(%a, %b) : (!v, !v) -> !checked
  call @show(%checked_smul) : (!checked) -> ()
  %checked_umul = "llvm.intr.umul.with.overflow"(%a, %b) : (!v, !v) -> !checked
  call @show(%checked_umul) : (!checked) -> ()
  %fshl = llvm.intr.fshl(%a, %by, %b) : (!v, !v, !v) -> !v
  vector.print %fshl : !v
  %fshr = llvm.intr.fshr(%a, %by, %b) : (!v, !v, !v) -> !v
  vector.print %fshr : !v
  %order = llvm.intr.ucmp(%a, %b) : (!v, !v) -> !v
  vector.print %order : !v
  %positive = llvm.icmp "sgt" %a, %b : !v
  %start = llvm.mlir.constant(-1 : i8) : i8
  %length = llvm.mlir.constant(4 : i32) : i32
  %some = "llvm.intr.vp.reduce.add"(%start, %a, %positive, %length) : (i8, !v, vector<6xi1>, i32) -> i8
  vector.print %some : i8

  %odd = llvm.mlir.constant(0x0102030405F6 : i48) : i48
  %swapped = llvm.intr.bswap(%odd) : (i48) -> i48
  vector.print %swapped : i48
  %reversed = llvm.intr.bitreverse(%odd) : (i48) -> i48
  vector.print %reversed : i48
  %part = llvm.intr.vector.extract %a[2] : vector<2xi8> from !v
  %patched = llvm.intr.vector.insert %part, %b[4] : vector<2xi8> into !v
  vector.print %patched : !v

  %x = llvm.mlir.constant(dense<[0x7F800001, 0x7FC00000, 0xFF800000, -2.5, 0x80000001, -0.0, 0.0, 0x00000001, 2.5, 0x7F800000]> : vector<10xf32>) : vector<10xf32>
  %even_classes = "llvm.intr.is.fpclass"(%x) <{bit = 341 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %even_classes : vector<10xi1>
  %odd_classes = "llvm.intr.is.fpclass"(%x) <{bit = 682 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %odd_classes : vector<10xi1>
  %eight = llvm.mlir.constant(8 : i32) : i32
  %y = llvm.extractelement %x[%eight : i32] : vector<10xf32>
  %away = llvm.intr.lround(%y) : (f32) -> i64
  vector.print %away : i64
  %even = llvm.intr.lrint(%y) : (f32) -> i64
  vector.print %even : i64
  %power = llvm.intr.powi(%y, %eight) : (f32, i32) -> f32
  vector.print %power : f32
  %sum = llvm.intr.fmuladd(%y, %y, %y) : (f32, f32, f32) -> f32
  vector.print %sum : f32
  %tens = llvm.intr.exp10(%y) : (f32) -> f32
  vector.print %tens : f32
  return
}
