// Destructors run at exit, highest priority first.
// not on pcc: its start-up files lack what atexit needs
llvm.mlir.global_dtors dtors = [@last, @first], priorities = [1 : i32, 2 : i32], data = [#llvm.zero, #llvm.zero]

llvm.func internal @first() {
  vector.print str "first\n"
  llvm.return
}

llvm.func internal @last() {
  vector.print str "last\n"
  llvm.return
}

func.func @main() {
  vector.print str "main\n"
  return
}
