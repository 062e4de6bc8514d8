// irc: --passes=cse
func.func @commuted(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %sum = arith.addi %x, %y : i32
  %same = arith.addi %y, %x : i32
  %difference = arith.subi %x, %y : i32
  %other = arith.subi %y, %x : i32
  return %sum, %same, %difference, %other : i32, i32, i32, i32
}

func.func @only_where_dominated(%c: i1, %x: i32) -> (i32, i32) {
  %square = arith.muli %x, %x : i32
  cf.cond_br %c, ^left, ^right
^left:
  %again = arith.muli %x, %x : i32
  %left = arith.addi %x, %x : i32
  return %again, %left : i32, i32
^right:
  %right = arith.addi %x, %x : i32
  return %square, %right : i32, i32
}

// %first is found by way of %a until merging gives that too many uses.
func.func @operand_gains_uses(%x: i32) -> (i32, i32, i32, i32, i32, i32) {
  %a = arith.muli %x, %x : i32
  %first = arith.addi %a, %a : i32
  %b = arith.muli %x, %x : i32
  %second = arith.addi %b, %b : i32
  return %first, %second, %b, %b, %b, %b : i32, i32, i32, i32, i32, i32
}
