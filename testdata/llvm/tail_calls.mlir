// A million guaranteed tail calls take no stack: mutual ones, through a table, and between different signatures.
llvm.mlir.global internal constant @states() : !llvm.array<3 x ptr> {
  %even = llvm.mlir.addressof @even : !llvm.ptr
  %odd = llvm.mlir.addressof @odd : !llvm.ptr
  %stop = llvm.mlir.addressof @stop : !llvm.ptr
  %0 = llvm.mlir.undef : !llvm.array<3 x ptr>
  %1 = llvm.insertvalue %even, %0[0] : !llvm.array<3 x ptr>
  %2 = llvm.insertvalue %odd, %1[1] : !llvm.array<3 x ptr>
  %3 = llvm.insertvalue %stop, %2[2] : !llvm.array<3 x ptr>
  llvm.return %3 : !llvm.array<3 x ptr>
}

llvm.func internal @dispatch(%n: i32, %sum: i64) -> i64 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %done = llvm.icmp "eq" %n, %zero : i32
  %parity = llvm.and %n, %one : i32
  %state = llvm.select %done, %two, %parity : i1, i32
  %states = llvm.mlir.addressof @states : !llvm.ptr
  %entry = llvm.getelementptr %states[%state] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
  %next = llvm.load %entry : !llvm.ptr -> !llvm.ptr
  %fewer = llvm.sub %n, %one : i32
  %result = llvm.call musttail %next(%fewer, %sum) : !llvm.ptr, (i32, i64) -> i64
  llvm.return %result : i64
}

llvm.func internal @even(%n: i32, %sum: i64) -> i64 {
  %three = llvm.mlir.constant(3 : i64) : i64
  %scratch = llvm.alloca %three x i64 : (i64) -> !llvm.ptr
  llvm.store volatile %three, %scratch : i64, !llvm.ptr
  %step = llvm.load volatile %scratch : !llvm.ptr -> i64
  %more = llvm.add %sum, %step : i64
  %result = llvm.call musttail @dispatch(%n, %more) : (i32, i64) -> i64
  llvm.return %result : i64
}

llvm.func internal @odd(%n: i32, %sum: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %more = llvm.add %sum, %one : i64
  %result = llvm.call musttail @dispatch(%n, %more) : (i32, i64) -> i64
  llvm.return %result : i64
}

llvm.func internal @stop(%n: i32, %sum: i64) -> i64 {
  llvm.return %sum : i64
}

llvm.func internal tailcc @narrow(%n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %done = llvm.icmp "eq" %n, %zero : i32
  llvm.cond_br %done, ^stop, ^go
^stop:
  vector.print str "done\n"
  llvm.return
^go:
  %one = llvm.mlir.constant(1.0 : f64) : f64
  llvm.call tailcc tail @wide(%one, %n) : (f64, i32) -> ()
  llvm.return
}

llvm.func internal tailcc @wide(%step: f64, %n: i32) {
  %one = llvm.fptosi %step : f64 to i32
  %fewer = llvm.sub %n, %one : i32
  llvm.call tailcc tail @narrow(%fewer) : (i32) -> ()
  llvm.return
}

func.func @main() {
  %n = arith.constant 1000000 : i32
  %zero = arith.constant 0 : i64
  %sum = llvm.call @dispatch(%n, %zero) : (i32, i64) -> i64
  vector.print %sum : i64
  llvm.call tailcc @narrow(%n) : (i32) -> ()
  return
}
