// Volatile locals of each width keep the values that they had at longjmp.
// not on mingw: its _setjmp takes two arguments
llvm.mlir.global internal @place() {alignment = 16 : i64} : !llvm.array<128 x i64>
llvm.func @_setjmp(!llvm.ptr) -> i32 attributes {passthrough = ["returns_twice"]}
llvm.func @longjmp(!llvm.ptr, i32)

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %word = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %byte = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  %real = llvm.alloca %one x f64 : (i32) -> !llvm.ptr
  %old_byte = arith.constant 1 : i8
  %old_real = arith.constant 1.0 : f64
  llvm.store volatile %one, %word : i32, !llvm.ptr
  llvm.store volatile %old_byte, %byte : i8, !llvm.ptr
  llvm.store volatile %old_real, %real : f64, !llvm.ptr
  %place = llvm.mlir.addressof @place : !llvm.ptr
  %code = llvm.call @_setjmp(%place) : (!llvm.ptr) -> i32
  %is_first = arith.cmpi eq, %code, %zero : i32
  cf.cond_br %is_first, ^attempt, ^recover
^attempt:
  %new_word = arith.constant 77 : i32
  %new_byte = arith.constant 8 : i8
  %new_real = arith.constant 2.5 : f64
  llvm.store volatile %new_word, %word : i32, !llvm.ptr
  llvm.store volatile %new_byte, %byte : i8, !llvm.ptr
  llvm.store volatile %new_real, %real : f64, !llvm.ptr
  llvm.call @longjmp(%place, %one) : (!llvm.ptr, i32) -> ()
  llvm.unreachable
^recover:
  %0 = llvm.load volatile %word : !llvm.ptr -> i32
  %1 = llvm.load volatile %byte : !llvm.ptr -> i8
  %2 = llvm.load volatile %real : !llvm.ptr -> f64
  vector.print %0 : i32
  vector.print %1 : i8
  vector.print %2 : f64
  return
}
