// f80 in globals, on the stack, through a loop and in a variadic call.
// not on pcc mingw macos msp430: it needs the long double of x86-64
// not on arm aarch64 riscv64 s390x gcc-s390x gcc-i686 gcc-aarch64: the same
llvm.mlir.global private constant @format("%.19Lf %.19Lf\0A\00")
llvm.mlir.global internal @steps(dense<[1.0, -0.5]> : tensor<2xf80>) : !llvm.array<2 x f80>
llvm.mlir.global internal @record() : !llvm.struct<(i8, f80)> {
  %0 = llvm.mlir.constant([1 : i8, 3.0 : f80]) : !llvm.struct<(i8, f80)>
  llvm.return %0 : !llvm.struct<(i8, f80)>
}
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %zero = arith.constant 0.0 : f80
  %steps = llvm.mlir.addressof @steps : !llvm.ptr
  %half = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %zero) -> f80 : i32 {
    %at = llvm.getelementptr inbounds %steps[%i] : (!llvm.ptr, i32) -> !llvm.ptr, f80
    %step = llvm.load %at : !llvm.ptr -> f80
    %next = arith.addf %sum, %step : f80
    scf.yield %next : f80
  }

  %record = llvm.mlir.addressof @record : !llvm.ptr
  %all = llvm.load %record : !llvm.ptr -> !llvm.struct<(i8, f80)>
  %three = llvm.extractvalue %all[1] : !llvm.struct<(i8, f80)>
  %sixth = llvm.fdiv %half, %three : f80
  %slot = llvm.alloca %c1 x f80 : (i32) -> !llvm.ptr
  llvm.store %sixth, %slot : f80, !llvm.ptr
  %loaded = llvm.load %slot : !llvm.ptr -> f80
  %negated = arith.negf %loaded : f80
  %root = math.sqrt %three : f80
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %0 = llvm.call @printf(%format, %negated, %root) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f80, f80) -> i32

  // An f64 would lose the last digits.
  %large = arith.constant -9007199254740993 : i64
  %exact = arith.sitofp %large : i64 to f80
  %back = arith.fptosi %exact : f80 to i64
  vector.print %back : i64

  %nan = arith.divf %zero, %zero : f80
  %is_less = arith.cmpf olt, %nan, %half : f80
  %may_be_less = arith.cmpf ult, %nan, %half : f80
  %is_quiet = "llvm.intr.is.fpclass"(%nan) {bit = 2 : i32} : (f80) -> i1
  %is_negative = "llvm.intr.is.fpclass"(%negated) {bit = 8 : i32} : (f80) -> i1
  %answers = vector.from_elements %is_less, %may_be_less, %is_quiet, %is_negative : vector<4xi1>
  vector.print %answers : vector<4xi1>
  return
}
