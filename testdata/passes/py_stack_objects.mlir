// irc: --passes=py-stack-objects
!O = !py.dynamic

py.func private @reads(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  %c0 = arith.constant 0 : index
  %first = tuple_getItem %arguments[%c0]
  return %first : !O
}

// Only the tuple that is returned stays on the heap.
py.func @__init__() {
  %f = constant(#py.function<@reads>)
  %r = call @tuples(%f) : (!O) -> !O
  return
}

py.func private @tuples(%f: !O) -> !O {
  %c1 = arith.constant 1 : index
  %type = constant(#py.globalValue<builtins.tuple>)
  %for_direct = pyMem.gcAllocObject %type[%c1]
  %direct = pyMem.initTuple %for_direct to (%f)
  %a = call @reads(%f, %direct, %f) : (!O, !O, !O) -> !O
  %for_indirect = pyMem.gcAllocObject %type[%c1]
  %indirect = pyMem.initTuple %for_indirect to (%a)
  %b = function_call %f(%f, %indirect, %f)
  %for_result = pyMem.gcAllocObject %type[%c1]
  %result = pyMem.initTuple %for_result to (%b)
  return %result : !O
}
