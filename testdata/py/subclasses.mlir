// A subclass names only the slots that it adds, yet has those of its bases too, whatever its layout. Each slot keeps
// its value alive, and overlaps nothing.
// cc: -DIRC_GC_STRESS
#tuple = #py.globalValue<builtins.tuple>
#type = #py.globalValue<builtins.type>
#function = #py.globalValue<builtins.function, const, initializer = #py.type<instance_slots = <(
  #py.str<"__qualname__">, #py.str<"__defaults__">, #py.str<"__kwdefaults__">, #py.str<"__closure__">,
  #py.str<"__dict__">)>>>
#Base = #py.globalValue<Base, const, initializer = #py.type<instance_slots = <(
  #py.str<"a">, #py.str<"b">, #py.str<"c">)>>>
#Pair = #py.globalValue<Pair, const, initializer = #py.type<
  mro_tuple = #py.tuple<(#py.globalValue<Pair>, #Base, #tuple)>, instance_slots = <(#py.str<"own">)>>>
#static = #py.globalValue<static, initializer = #py.obj<#Pair, {own = #py.str<"own">}>>

py.func private @say(%s: !py.dynamic) {
  %newline = constant(#py.str<"\0A">)
  intr_print %s
  intr_print %newline
  return
}

// The digits of `i`, as a new string on the heap.
py.func private @text(%i: index) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %int = constant(#py.globalValue<builtins.int>)
  %str = constant(#py.globalValue<builtins.str>)
  %m0 = pyMem.gcAllocObject %int[%c0]
  %n = pyMem.initIntSigned %m0 to %i
  %m1 = pyMem.gcAllocObject %str[%c0]
  %s = pyMem.initStrFromInt %m1 to %n
  return %s : !py.dynamic
}

// Sets a slot to a new string, lets the collector run, and prints the slot.
py.func private @keeps(%object: !py.dynamic, %slot: index) {
  %value = call @text(%slot) : (index) -> !py.dynamic
  setSlot %object[%slot] to %value
  %litter = call @text(%slot) : (index) -> !py.dynamic
  %kept = getSlot %object[%slot]
  call @say(%kept) : (!py.dynamic) -> ()
  return
}

py.func private @subclass(%bases: !py.dynamic) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %type = constant(#type)
  %tuple = constant(#tuple)
  %name = constant(#py.str<"Sub">)
  %slots = constant(#py.tuple<(#py.str<"__dict__">)>)
  %m0 = pyMem.gcAllocObject %type[%c0]
  %m1 = pyMem.gcAllocObject %tuple[%c3]
  %class = pyMem.initType %m0(name = %name, mro = %m1 to %bases, slots = %slots)
  return %class : !py.dynamic
}

// For each builtin with a layout, an instance of a class that has it and Base as its bases.
py.func private @every_layout() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %all = constant(#py.tuple<(
    #py.tuple<(#Base)>, #py.tuple<(#tuple, #Base)>, #py.tuple<(#Base, #type)>, #py.tuple<(#function, #Base)>,
    #py.tuple<(#py.globalValue<builtins.int>, #Base)>, #py.tuple<(#py.globalValue<builtins.float>, #Base)>,
    #py.tuple<(#py.globalValue<builtins.str>, #Base)>, #py.tuple<(#py.globalValue<builtins.list>, #Base)>,
    #py.tuple<(#py.globalValue<builtins.dict>, #Base)>)>)
  %count = tuple_len %all
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %bases = tuple_getItem %all[%i]
  %class = call @subclass(%bases) : (!py.dynamic) -> !py.dynamic
  %m = pyMem.gcAllocObject %class[%c1]
  %object = pyMem.initObject %m
  call @keeps(%object, %c2) : (!py.dynamic, index) -> ()
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %count : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  return
}

// On the stack when irc optimises, and with more room than elements.
py.func private @tuple_with_slots() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %Pair = constant(#Pair)
  %source = constant(#py.tuple<(#py.str<"first">, #py.str<"second">)>)
  %m = pyMem.gcAllocObject %Pair[%c3]
  %pair = pyMem.initTupleCopy %m to (* %source)
  call @keeps(%pair, %c0) : (!py.dynamic, index) -> ()
  call @keeps(%pair, %c2) : (!py.dynamic, index) -> ()
  %second = tuple_getItem %pair[%c1]
  call @say(%second) : (!py.dynamic) -> ()

  %static = constant(#static)
  call @keeps(%static, %c2) : (!py.dynamic, index) -> ()
  %own = getSlot %static[%c0]
  call @say(%own) : (!py.dynamic) -> ()
  return
}

py.func private @code(%self: !py.dynamic) -> !py.dynamic {
  %captured = function_closureArg %self[0] : [!py.dynamic]
  return %captured : !py.dynamic
}

py.func private @closure_after_slots() {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %word = constant(#py.str<"captured">)
  %m = pyMem.gcAllocFunction [!py.dynamic]
  %f = pyMem.initFunc %m to @code[%word : !py.dynamic]
  call @keeps(%f, %c4) : (!py.dynamic, index) -> ()
  %captured = function_call %f(%f)
  call @say(%captured) : (!py.dynamic) -> ()

  %beyond = getSlot %f[%c5]
  %is_unbound = isUnboundValue %beyond
  %unbound = constant(#py.str<"unbound">)
  %shown = arith.select %is_unbound, %unbound, %beyond : !py.dynamic
  call @say(%shown) : (!py.dynamic) -> ()
  return
}

py.func @__init__() {
  call @every_layout() : () -> ()
  call @tuple_with_slots() : () -> ()
  call @closure_after_slots() : () -> ()
  return
}
