// What py-specialize assumes, put to the test: classes that change, a subclass of int that overrides its method, a
// variable that hides a builtin, the identity of a tuple, exceptions through inlined calls, and recursion.
// cc: -DIRC_GC_STRESS
!O = !py.dynamic
#of_object = #py.globalValue<of_object, const, initializer = #py.function<@of_object>>
#of_int = #py.globalValue<of_int, const, initializer = #py.function<@of_int>>
#own = #py.globalValue<own, const, initializer = #py.function<@own>>
#failing = #py.globalValue<failing, const, initializer = #py.function<@failing>>
#object = #py.globalValue<builtins.object, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.object>)>, slots = {describe = #of_object}>>
#type = #py.globalValue<builtins.type, const, initializer = #py.type<instance_slots = <(#py.str<"__name__">, #py.str<"describe">)>>>
#int = #py.globalValue<builtins.int, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.int>, #object)>, slots = {describe = #of_int}>>
#variable = #py.globalValue<variable, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<variable>, #object)>, slots = {describe = #of_int}>>
#tuple = #py.globalValue<builtins.tuple>

py.global @hidden : !O
py.global @kept : !O

py.func private @of_object(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  %text = constant(#py.str<"object\0A">)
  return %text : !O
}

py.func private @of_int(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  %text = constant(#py.str<"int\0A">)
  return %text : !O
}

py.func private @own(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  %text = constant(#py.str<"own\0A">)
  return %text : !O
}

py.func private @failing(%self: !O, %arguments: !O, %keywords: !O) -> !O {
  %text = constant(#py.str<"raised\0A">)
  raise %text
}

py.func private @describe(%x: !O) -> !O {
  %c1 = arith.constant 1 : index
  %tuple = constant(#tuple)
  %memory = pyMem.gcAllocObject %tuple[%c1]
  %arguments = pyMem.initTuple %memory to (%x)
  %keywords = constant(#py.dict<{}>)
  %type = typeOf %x
  %mro = type_mro %type
  %method = mroLookup %c1 in %mro
  %text = function_call %method(%method, %arguments, %keywords)
  return %text : !O
}

// The variable hides what is known of the object.
py.func private @show(%x: !O) {
  store %x : !O into @kept
  %unknown = load @kept : !O
  %text = invoke @describe(%unknown) : (!O) -> !O label ^done unwind ^caught
^done:
  intr_print %text
  return
^caught(%exception: !O):
  intr_print %exception
  return
}

// An instance that inherits its method, gets its own, gets one that raises, and inherits again.
py.func private @change(%class: !O) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %memory = pyMem.gcAllocObject %class[%c0]
  %x = pyMem.initObject %memory
  %before = call @describe(%x) : (!O) -> !O
  %own = constant(#own)
  setSlot %class[%c1] to %own
  %after = call @describe(%x) : (!O) -> !O
  intr_print %before
  intr_print %after

  %failing = constant(#failing)
  setSlot %class[%c1] to %failing
  call @show(%x) : (!O) -> ()
  %unbound = constant(#py.unbound)
  setSlot %class[%c1] to %unbound
  call @show(%x) : (!O) -> ()
  return
}

py.func private @subclass(%base: !O) -> !O {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %type = constant(#type)
  %tuple = constant(#tuple)
  %name = constant(#py.str<"C">)
  %slots = constant(#py.tuple<()>)
  %bases = type_mro %base
  %memory = pyMem.gcAllocObject %type[%c2]
  %mro = pyMem.gcAllocObject %tuple[%c3]
  %class = pyMem.initType %memory(name = %name, mro = %mro to %bases, slots = %slots)
  return %class : !O
}

py.func private @say_if(%holds: i1) {
  %yes = constant(#py.str<"yes\0A">)
  %no = constant(#py.str<"no\0A">)
  %text = arith.select %holds, %yes, %no : !O
  intr_print %text
  return
}

py.func private @keep(%x: !O) {
  store %x : !O into @kept
  return
}

py.func private @is_among(%x: !O, %items: !O) {
  %found = tuple_contains %x in %items
  call @say_if(%found) : (i1) -> ()
  return
}

py.func private @builtin_or_hidden() -> !O {
  %variable = load @hidden : !O
  %is_unbound = isUnboundValue %variable
  %builtin = constant(#py.str<"builtin\0A">)
  %found = arith.select %is_unbound, %builtin, %variable : !O
  return %found : !O
}

// Each level has one more argument than the last, so no finite number of versions covers it.
py.func private @grow(%arguments: !O) -> !O {
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %length = tuple_len %arguments
  %is_done = arith.cmpi eq, %length, %c100 : index
  cf.cond_br %is_done, ^done, ^more
^done:
  %c99 = arith.constant 99 : index
  %last = tuple_getItem %arguments[%c99]
  return %last : !O
^more:
  %tuple = constant(#tuple)
  %one = constant(#py.int<1>)
  %count = arith.addi %length, %c1 : index
  %memory = pyMem.gcAllocObject %tuple[%count]
  %longer = pyMem.initTuplePrepend %memory to (%one, %arguments)
  %r = call @grow(%longer) : (!O) -> !O
  return %r : !O
}

py.func @__init__() {
  %c1 = arith.constant 1 : index
  %seven = constant(#py.int<7>)
  %huge = constant(#py.int<100000000000000000000000>)
  call @show(%seven) : (!O) -> ()
  call @show(%huge) : (!O) -> ()

  %object = constant(#object)
  %int = constant(#int)
  %variable = constant(#variable)
  %plain = call @subclass(%object) : (!O) -> !O
  call @change(%plain) : (!O) -> ()
  %number = call @subclass(%int) : (!O) -> !O
  call @change(%number) : (!O) -> ()
  call @change(%variable) : (!O) -> ()

  %first = call @builtin_or_hidden() : () -> !O
  %mine = constant(#py.str<"hidden\0A">)
  store %mine : !O into @hidden
  %second = call @builtin_or_hidden() : () -> !O
  intr_print %first
  intr_print %second

  %tuple = constant(#tuple)
  %end = constant(#py.str<"end\0A">)
  %memory = pyMem.gcAllocObject %tuple[%c1]
  %items = pyMem.initTuple %memory to (%end)
  call @keep(%items) : (!O) -> ()
  %kept = load @kept : !O
  %is_same = is %kept, %items
  call @say_if(%is_same) : (i1) -> ()

  %for_outer = pyMem.gcAllocObject %tuple[%c1]
  %outer = pyMem.initTuple %for_outer to (%items)
  call @is_among(%items, %outer) : (!O, !O) -> ()

  %last = call @grow(%items) : (!O) -> !O
  intr_print %last
  return
}
