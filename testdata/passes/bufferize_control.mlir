// irc: --passes=bufferize,cse,dce
!T = tensor<100xf32>
func.func private @make() -> !T
func.func private @read(!T)

func.func @loop_updates_in_place(%n: index, %x: f32) -> !T {
  %c1 = arith.constant 1 : index
  %t = call @make() : () -> !T
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%old = %t) -> !T {
    %new = tensor.insert %x into %old[%i] : !T
    scf.yield %new : !T
  }
  return %r : !T
}

func.func @loop_only_reads(%t: !T, %n: index) {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%same = %t) -> !T {
    func.call @read(%same) : (!T) -> ()
    scf.yield %same : !T
  }
  return
}

func.func @choices_are_borrowed(%c: i1, %a: !T, %b: !T) {
  %selected = arith.select %c, %a, %b : !T
  %chosen = scf.if %c -> !T { scf.yield %b : !T } else { scf.yield %a : !T }
  call @read(%selected) : (!T) -> ()
  call @read(%chosen) : (!T) -> ()
  return
}

func.func @branches_share_a_buffer(%c: i1, %x: f32, %i: index) -> !T {
  %t = call @make() : () -> !T
  %r = scf.if %c -> !T {
    %new = tensor.insert %x into %t[%i] : !T
    scf.yield %new : !T
  } else {
    scf.yield %t : !T
  }
  return %r : !T
}

func.func @nested_updates_in_place(%n: index, %c: i1, %x: f32, %t: !T) -> !T {
  %r = scf.for %i = %n to %n step %n iter_args(%outer = %t) -> !T {
    %row = scf.for %j = %n to %n step %n iter_args(%inner = %outer) -> !T {
      %either = scf.if %c -> !T {
        %new = tensor.insert %x into %inner[%j] : !T
        scf.yield %new : !T
      } else {
        scf.yield %inner : !T
      }
      scf.yield %either : !T
    }
    scf.yield %row : !T
  }
  return %r : !T
}

func.func @shared_output_is_only_read(%t: !T) {
  %r = scf.forall (%i) in (4) shared_outs(%same = %t) -> !T {
    func.call @read(%same) : (!T) -> ()
  }
  return
}
