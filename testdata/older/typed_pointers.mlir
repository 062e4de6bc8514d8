// MLIR 16.
llvm.func @twice(%x: i32) -> i32 {
  %r = llvm.add %x, %x : i32
  llvm.return %r : i32
}

func.func @main() {
  %two = llvm.mlir.constant(2 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %seven = llvm.mlir.constant(7 : i32) : i32
  %false = llvm.mlir.constant(false) : i1
  %first = llvm.alloca %two x i32 : (i64) -> !llvm.ptr<i32>
  %second = llvm.getelementptr inbounds %first[1] : (!llvm.ptr<i32>) -> !llvm.ptr<i32>
  llvm.store %seven, %first : !llvm.ptr<i32>
  "llvm.intr.memcpy"(%second, %first, %four, %false) : (!llvm.ptr<i32>, !llvm.ptr<i32>, i64, i1) -> ()
  %old = llvm.atomicrmw add %second, %seven monotonic : i32
  %loaded = llvm.load %second : !llvm.ptr<i32>
  %function = llvm.mlir.addressof @twice : !llvm.ptr<func<i32 (i32)>>
  %result = llvm.call %function(%loaded) : (i32) -> i32
  vector.print %result : i32
  %zeros = "llvm.intr.ctlz"(%result, %false) : (i32, i1) -> i32
  vector.print %zeros : i32
  %null = llvm.mlir.null : !llvm.ptr<f64>
  %past = llvm.getelementptr %null[%two] : (!llvm.ptr<f64>, i64) -> !llvm.ptr<f64>
  %size = llvm.ptrtoint %past : !llvm.ptr<f64> to i64
  vector.print %size : i64
  return
}
