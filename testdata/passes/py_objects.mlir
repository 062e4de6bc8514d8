// irc: --passes=canonicalize
!O = !py.dynamic
py.global @counter : index = 0 : index

py.func @just_made(%type: !O, %item: !O, %i: index, %x: f64) -> (!O, index, !O, index, f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %for_tuple = pyMem.gcAllocObject %type[%c1]
  %tuple = pyMem.initTuple %for_tuple to (%item)
  %for_int = pyMem.gcAllocObject %type[%c0]
  %int = pyMem.initIntSigned %for_int to %i
  %for_float = pyMem.gcAllocObject %type[%c0]
  %float = pyMem.initFloat %for_float to %x
  %its_type = typeOf %tuple
  %length = tuple_len %tuple
  %first = tuple_getItem %tuple[%c0]
  %index = int_toIndex %int
  %number = float_toF64 %float
  return %its_type, %length, %first, %index, %number : !O, index, !O, index, f64
}

py.func @bool_is_a_constant(%flag: i1) -> (!O, i1) {
  %c0 = arith.constant 0 : index
  %wide = arith.extui %flag : i1 to i64
  %index = arith.index_cast %wide : i64 to index
  %type = constant(#py.globalValue<builtins.bool>)
  %memory = pyMem.gcAllocObject %type[%c0]
  %bool = pyMem.initIntUnsigned %memory to %index
  %back = bool_toI1 %bool
  return %bool, %back : !O, i1
}

py.func @slots_become_values(%type: !O, %item: !O) -> !O {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %memory = pyMem.gcAllocObject %type[%c1]
  %object = pyMem.initObject %memory
  setSlot %object[%c0] to %item
  %r = getSlot %object[%c0]
  %unused = load @counter : index
  return %r : !O
}

py.func private @callee(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  return %arguments : !O
}

py.func @known_callee(%x: !O) -> !O {
  %f = constant(#py.function<@callee>)
  %r = function_call %f(%f, %x, %x)
  return %r : !O
}
