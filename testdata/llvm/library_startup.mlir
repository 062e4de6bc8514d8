// In a module with no main, constructors run once before the host's, and destructors after it.
// not on pcc: its start-up files lack what atexit needs
llvm.func @puts(!llvm.ptr) -> i32
llvm.mlir.global private constant @text("goodbye\00")
llvm.mlir.global @digits(0 : i32) : i32

// The difference of two addresses is no constant to C.
llvm.mlir.global constant @distance() : i32 {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %later = llvm.getelementptr %text[5] : (!llvm.ptr) -> !llvm.ptr, i8
  %from = llvm.ptrtoint %text : !llvm.ptr to i32
  %to = llvm.ptrtoint %later : !llvm.ptr to i32
  %distance = llvm.sub %to, %from : i32
  llvm.return %distance : i32
}

llvm.func @append(%digit: i32) {
  %digits = llvm.mlir.addressof @digits : !llvm.ptr
  %ten = llvm.mlir.constant(10 : i32) : i32
  %old = llvm.load %digits : !llvm.ptr -> i32
  %shifted = llvm.mul %old, %ten : i32
  %new = llvm.add %shifted, %digit : i32
  llvm.store %new, %digits : i32, !llvm.ptr
  llvm.return
}

llvm.func internal @early() {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.call @append(%one) : (i32) -> ()
  llvm.return
}

llvm.func internal @late() {
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.call @append(%two) : (i32) -> ()
  llvm.return
}

llvm.func internal @finish() {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %0 = llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.mlir.global_ctors ctors = [@late, @early], priorities = [65535 : i32, 200 : i32], data = [#llvm.zero, #llvm.zero]
llvm.mlir.global_dtors dtors = [@finish], priorities = [65535 : i32], data = [#llvm.zero]
