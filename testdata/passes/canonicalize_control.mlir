// irc: --passes=canonicalize
func.func private @use(i32)

func.func @known_branches(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %one = arith.constant 1 : i32
  cf.assert %true, "holds"
  cf.cond_br %true, ^switch, ^other
^switch:
  cf.switch %one : i32, [default: ^other, 1: ^done(%x : i32)]
^other:
  cf.br ^done(%y : i32)
^done(%z: i32):
  return %z : i32
}

func.func @both_branches_agree(%c: i1) {
  cf.cond_br %c, ^done, ^done
^done:
  return
}

func.func @known_regions(%x: i32, %y: i32) -> (i32, i32, i32) {
  %true = arith.constant true
  %c1 = arith.constant 1 : index
  %a = scf.if %true -> i32 {
    func.call @use(%x) : (i32) -> ()
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  %b = scf.index_switch %c1 -> i32
  case 1 { scf.yield %y : i32 }
  default { scf.yield %x : i32 }
  %c = scf.execute_region -> i32 {
    %sum = arith.addi %x, %y : i32
    scf.yield %sum : i32
  }
  return %a, %b, %c : i32, i32, i32
}

func.func @if_to_select(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  return %r : i32
}

func.func @empty_else(%c: i1, %x: i32) {
  scf.if %c {
    func.call @use(%x) : (i32) -> ()
  } else {
  }
  return
}

func.func @no_trip_and_one_trip(%x: i32, %y: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %c1 step %c1 { func.call @use(%x) : (i32) -> () }
  scf.for %i = %c0 to %c1 step %c1 { func.call @use(%y) : (i32) -> () }
  return
}

func.func @carried_unchanged(%n: index, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%same = %x) -> i32 {
    func.call @use(%same) : (i32) -> ()
    scf.yield %same : i32
  }
  return %r : i32
}

func.func @known_callee(%x: i32) {
  %f = func.constant @use : (i32) -> ()
  func.call_indirect %f(%x) : (i32) -> ()
  return
}
