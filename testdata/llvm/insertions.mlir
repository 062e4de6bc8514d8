// An insertion leaves its container as it was, wherever that is still used.
!pair = !llvm.array<2 x i32>
!nest = !llvm.struct<(!pair, i32)>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i32
  %zero = llvm.mlir.zero : !nest
  %first = llvm.insertvalue %five, %zero[0, 1] : !nest
  %inner = llvm.extractvalue %first[0] : !nest
  %second = llvm.insertvalue %seven, %first[0, 1] : !nest
  %third = llvm.insertvalue %five, %second[0, 0] : !nest
  scf.for %i = %c0 to %c2 step %c1 {
    %n = arith.index_cast %i : index to i32
    %each = llvm.insertvalue %n, %third[0, 1] : !nest
    %x = llvm.extractvalue %each[0, 0] : !nest
    %y = llvm.extractvalue %each[0, 1] : !nest
    %sum = arith.addi %x, %y : i32
    vector.print %sum : i32
  }
  %old = llvm.extractvalue %inner[1] : !pair
  vector.print %old : i32
  %new = llvm.extractvalue %second[0, 1] : !nest
  vector.print %new : i32
  %unset = llvm.extractvalue %second[0, 0] : !nest
  vector.print %unset : i32
  return
}
