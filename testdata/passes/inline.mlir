// irc: --passes=inline
func.func private @small(%x: index) -> index {
  %square = arith.muli %x, %x : index
  return %square : index
}

func.func private @has_a_loop(%n: index) {
  scf.for %i = %n to %n step %n {}
  return
}

func.func @caller(%x: index) {
  %n = call @small(%x) : (index) -> index
  call @has_a_loop(%n) : (index) -> ()
  return
}
