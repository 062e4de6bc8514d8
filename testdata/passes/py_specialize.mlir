// irc: --passes=py-specialize
!O = !py.dynamic
#object = #py.globalValue<builtins.object, const, initializer = #py.type<>>
#type = #py.globalValue<builtins.type, const, initializer = #py.type<instance_slots = <(#py.str<"__name__">, #py.str<"__add__">)>>>
#add = #py.globalValue<add, const, initializer = #py.function<@add>>
#int = #py.globalValue<builtins.int, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.int>, #object)>, slots = {__add__ = #add}>>
#error = #py.globalValue<error, const, initializer = #py.type<>>

py.func private @add(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = tuple_getItem %arguments[%c0]
  %b = tuple_getItem %arguments[%c1]
  %int = constant(#int)
  %memory = pyMem.gcAllocObject %int[%c0]
  %sum = pyMem.initIntAdd %memory to %a + %b
  return %sum : !O
}

// The look-up gets a guard for int, behind which there is no tuple and no call.
py.func @plus(%a: !O, %b: !O) -> !O {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %tuple = constant(#py.globalValue<builtins.tuple>)
  %memory = pyMem.gcAllocObject %tuple[%c2]
  %arguments = pyMem.initTuple %memory to (%a, %b)
  %keywords = constant(#py.dict<{}>)
  %type = typeOf %a
  %mro = type_mro %type
  %method = mroLookup %c1 in %mro
  %sum = function_call %method(%method, %arguments, %keywords)
  return %sum : !O
}

// With a known type it needs no guard.
py.func @known_type(%b: !O) -> !O {
  %one = constant(#py.int<1>)
  %sum = call @plus(%one, %b) : (!O, !O) -> !O
  return %sum : !O
}

py.func private @check(%x: !O, %fails: i1) -> !O {
  cf.cond_br %fails, ^fail, ^pass
^fail:
  %c0 = arith.constant 0 : index
  %error = constant(#error)
  %memory = pyMem.gcAllocObject %error[%c0]
  %exception = pyMem.initObject %memory
  raise %exception
^pass:
  return %x : !O
}

// The raise becomes a branch, and the handler's test folds.
py.func @raise_to_branch(%x: !O, %otherwise: !O, %fails: i1) -> !O {
  %r = invoke @check(%x, %fails) : (!O, i1) -> !O label ^done unwind ^handler
^done:
  return %r : !O
^handler(%exception: !O):
  %type = typeOf %exception
  %error = constant(#error)
  %matches = is %type, %error
  cf.cond_br %matches, ^caught, ^other
^caught:
  return %otherwise : !O
^other:
  raise %exception
}

// The first edge goes straight to its return.
py.func @threaded(%x: !O, %y: !O, %flag: i1) -> !O {
  %one = constant(#py.int<1>)
  cf.cond_br %flag, ^test(%one : !O), ^test(%x : !O)
^test(%value: !O):
  %is_unbound = isUnboundValue %value
  cf.cond_br %is_unbound, ^default, ^given
^default:
  return %y : !O
^given:
  return %value : !O
}

py.func private @last(%items: !O) -> !O {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = tuple_len %items
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %item = tuple_getItem %items[%i]
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %length : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  return %item : !O
}

// The loop runs at translation time.
py.func @interpreted() -> !O {
  %items = constant(#py.tuple<(#object, #type, #int)>)
  %item = call @last(%items) : (!O) -> !O
  return %item : !O
}
