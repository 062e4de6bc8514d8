// Matrices, masks of lanes, interleaving, and vectors of pointers.
func.func private @matrices() {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i64
  %memory = llvm.alloca %one x vector<8xf32> : (i32) -> !llvm.ptr
  %numbers = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : vector<8xf32>
  llvm.store %numbers, %memory : vector<8xf32>, !llvm.ptr
  %a = llvm.intr.matrix.column.major.load %memory, <stride=%three> {isVolatile = false, rows = 2 : i32, columns = 3 : i32}
      : vector<6xf32> from !llvm.ptr stride i64
  vector.print %a : vector<6xf32>
  %t = llvm.intr.matrix.transpose %a {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> into vector<6xf32>
  vector.print %t : vector<6xf32>
  %p = llvm.intr.matrix.multiply %t, %numbers {lhs_rows = 3 : i32, lhs_columns = 2 : i32, rhs_columns = 4 : i32}
      : (vector<6xf32>, vector<8xf32>) -> vector<12xf32>
  vector.print %p : vector<12xf32>
  llvm.intr.matrix.column.major.store %t, %memory, <stride=%three> {isVolatile = true, rows = 2 : i32, columns = 3 : i32}
      : vector<6xf32> to !llvm.ptr stride i64
  %all = llvm.load %memory : !llvm.ptr -> vector<8xf32>
  vector.print %all : vector<8xf32>
  return
}

func.func private @masks(%base: i8, %n: i8) {
  %mask = llvm.intr.get.active.lane.mask %base, %n : i8, i8 to vector<4xi1>
  vector.print %mask : vector<4xi1>
  return
}

func.func private @interleaving() {
  %a = arith.constant dense<[1, 2]> : vector<2xi16>
  %b = arith.constant dense<[3, 4]> : vector<2xi16>
  %both = "llvm.intr.vector.interleave2"(%a, %b) : (vector<2xi16>, vector<2xi16>) -> vector<4xi16>
  vector.print %both : vector<4xi16>
  %halves = "llvm.intr.vector.deinterleave2"(%both) : (vector<4xi16>) -> !llvm.struct<(vector<2xi16>, vector<2xi16>)>
  %odd = llvm.extractvalue %halves[1] : !llvm.struct<(vector<2xi16>, vector<2xi16>)>
  vector.print %odd : vector<2xi16>
  return
}

func.func private @pointers() {
  %one = arith.constant 1 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %cell = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %cell : i32, !llvm.ptr
  %nulls = vector.broadcast %null : !llvm.ptr to vector<2x!llvm.ptr>
  %mixed = vector.insert %cell, %nulls[1] : !llvm.ptr into vector<2x!llvm.ptr>
  %second = vector.extract %mixed[1] : !llvm.ptr from vector<2x!llvm.ptr>
  %x = llvm.load %second : !llvm.ptr -> i32
  vector.print %x : i32
  return
}

func.func @main() {
  %low = arith.constant 2 : i8
  %high = arith.constant 253 : i8
  %highest = arith.constant 255 : i8
  call @matrices() : () -> ()
  call @masks(%high, %highest) : (i8, i8) -> ()
  call @masks(%high, %low) : (i8, i8) -> ()
  call @masks(%low, %high) : (i8, i8) -> ()
  call @interleaving() : () -> ()
  call @pointers() : () -> ()
  return
}
