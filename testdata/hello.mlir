func.func @main() {
  vector.print str "hello\n"
  return
}
