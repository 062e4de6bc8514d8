// irc: --passes=sccp,dce
func.func @through_a_loop(%n: index) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%stays = %one, %grows = %one) -> (i32, i32) {
    %square = arith.muli %stays, %stays : i32
    %sum = arith.addi %grows, %stays : i32
    scf.yield %square, %sum : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

func.func private @double(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

func.func @through_a_call() -> i32 {
  %four = arith.constant 4 : i32
  %r = call @double(%four) : (i32) -> i32
  return %r : i32
}
