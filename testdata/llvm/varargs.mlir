// Variadic functions read their extra arguments, copy the list, and are called directly and through a pointer.
llvm.mlir.global private constant @text("text\00")
llvm.func @puts(!llvm.ptr) -> i32

// Prints `count` pairs of an i64 and an f64, then a string, and gives the first i64 again.
llvm.func internal @show(%count: i32, ...) -> i64 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %list = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  %copy = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.intr.vastart %list : !llvm.ptr
  llvm.intr.vacopy %list to %copy : !llvm.ptr, !llvm.ptr
  scf.for %i = %zero to %count step %one : i32 {
    %n = llvm.va_arg %list : (!llvm.ptr) -> i64
    %x = llvm.va_arg %list : (!llvm.ptr) -> f64
    vector.print %n : i64
    vector.print %x : f64
  }
  %short = llvm.va_arg %list : (!llvm.ptr) -> i8
  vector.print %short : i8
  %string = llvm.va_arg %list : (!llvm.ptr) -> !llvm.ptr
  %0 = llvm.call @puts(%string) : (!llvm.ptr) -> i32
  %first = llvm.va_arg %copy : (!llvm.ptr) -> i64
  llvm.intr.vaend %list : !llvm.ptr
  llvm.intr.vaend %copy : !llvm.ptr
  llvm.return %first : i64
}

func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %large = arith.constant 1099511627776 : i64
  %small = arith.constant -3 : i64
  %short = arith.constant -9 : i8
  %x = arith.constant 2.5 : f64
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %a = llvm.call @show(%two, %large, %x, %small, %x, %short, %text) vararg(!llvm.func<i64 (i32, ...)>)
      : (i32, i64, f64, i64, f64, i8, !llvm.ptr) -> i64
  vector.print %a : i64
  %show = llvm.mlir.addressof @show : !llvm.ptr
  %b = llvm.call %show(%one, %small, %x, %short, %text) vararg(!llvm.func<i64 (i32, ...)>)
      : !llvm.ptr, (i32, i64, f64, i8, !llvm.ptr) -> i64
  vector.print %b : i64
  return
}
