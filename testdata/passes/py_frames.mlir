// irc: --passes=py-prepare,py-stack-objects,lower-py,dce
// omit: low.global|^#
!O = !py.dynamic

py.func private @unreachable() {
  return
}

py.func private @neither_raises_nor_collects(%x: !O) {
  intr_print %x
  return
}

py.func private @collects(%type: !O) -> !O {
  %c0 = arith.constant 0 : index
  %memory = pyMem.gcAllocObject %type[%c0]
  %object = pyMem.initObject %memory
  return %object : !O
}

// %first and %second are live across a collection, in turn, and share a root. %third needs none.
py.func @roots(%type: !O) {
  %first = call @collects(%type) : (!O) -> !O
  %unused = call @collects(%first) : (!O) -> !O
  %second = call @collects(%first) : (!O) -> !O
  %third = call @collects(%second) : (!O) -> !O
  call @neither_raises_nor_collects(%second) : (!O) -> ()
  intr_print %third
  return
}

py.func @stack_objects_share_storage() {
  %c0 = arith.constant 0 : index
  %type = constant(#py.globalValue<builtins.tuple>)
  %for_first = pyMem.gcAllocObject %type[%c0]
  %first = pyMem.initTuple %for_first to ()
  intr_print %first
  %for_second = pyMem.gcAllocObject %type[%c0]
  %second = pyMem.initTuple %for_second to ()
  intr_print %second
  return
}

py.func private @raises(%x: !O) {
  raise %x
}

// Static data needs no root. The first call cannot raise, and the last returns whether it does or not.
py.func @no_tests(%x: !O) {
  %static = constant(#py.tuple<()>)
  invoke @neither_raises_nor_collects(%x) : (!O) -> () label ^next unwind ^handler
^next:
  %unused = call @collects(%x) : (!O) -> !O
  call @raises(%static) : (!O) -> ()
  return
^handler(%exception: !O):
  return
}
