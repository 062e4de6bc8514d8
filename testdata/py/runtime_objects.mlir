// Run-time subclasses, closures with scalars, constant dicts that grow, memory that waits for its init op, and an
// exception from a key's comparison. No builtin type is defined, so irc makes them up.
// cc: -DIRC_GC_STRESS
#int = #py.globalValue<builtins.int>
#str = #py.globalValue<builtins.str>
#tuple = #py.globalValue<builtins.tuple>
#type = #py.globalValue<builtins.type>
#table = #py.globalValue<table, initializer = #py.dict<{
  #py.str<"0"> to #py.int<0>, #py.str<"1"> to #py.int<1>, #py.str<"2"> to #py.int<4>, #py.str<"3"> to #py.int<9>,
  #py.str<"4"> to #py.int<16>, #py.str<"5"> to #py.int<25>, #py.str<"6"> to #py.int<36>, #py.str<"7"> to #py.int<49>,
  #py.str<"8"> to #py.int<-1000000000000000000000000000000000001>}>>
#items = #py.globalValue<items, initializer = #py.list<[#py.int<11>]>>

py.global "private" @calls : index = 3 : index
py.global "private" @scale : f64 = 1.5 : f64

py.func @pylir__eq__(%a: !py.dynamic, %b: !py.dynamic) -> !py.dynamic {
  %error = constant(#py.obj<#py.globalValue<builtins.BaseException>>)
  raise %error
}

py.func private @text(%n: !py.dynamic) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %str = constant(#str)
  %m = pyMem.gcAllocObject %str[%c0]
  %s = pyMem.initStrFromInt %m to %n
  return %s : !py.dynamic
}

py.func private @say(%n: !py.dynamic) {
  %s = call @text(%n) : (!py.dynamic) -> !py.dynamic
  %newline = constant(#py.str<"\0A">)
  intr_print %s
  intr_print %newline
  return
}

py.func private @box(%i: index) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %int = constant(#int)
  %m = pyMem.gcAllocObject %int[%c0]
  %n = pyMem.initIntSigned %m to %i
  return %n : !py.dynamic
}

py.func private @subclass() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %type = constant(#type)
  %tuple = constant(#tuple)
  %name = constant(#py.str<"Counted">)
  %bases = constant(#py.tuple<(#int)>)
  %slots = constant(#py.tuple<(#py.str<"label">)>)
  %big = constant(#py.int<999999999999999999999999>)
  %m0 = pyMem.gcAllocObject %type[%c0]
  %m1 = pyMem.gcAllocObject %tuple[%c2]
  %counted = pyMem.initType %m0(name = %name, mro = %m1 to %bases, slots = %slots)
  %m2 = pyMem.gcAllocObject %counted[%c1]
  %label = call @text(%big) : (!py.dynamic) -> !py.dynamic
  %sum = pyMem.initIntAdd %m2 to %big + %big
  setSlot %sum[%c0] to %label
  call @say(%sum) : (!py.dynamic) -> ()
  %kept = getSlot %sum[%c0]
  intr_print %kept
  return
}

py.func private @code(%self: !py.dynamic) -> !py.dynamic {
  %factor = function_closureArg %self[0] : [f64]
  %word = function_closureArg %self[1] : [f64, !py.dynamic]
  %count = function_closureArg %self[2] : [f64, !py.dynamic, index]
  intr_print %word
  %whole = arith.fptosi %factor : f64 to i64
  %extra = arith.index_cast %whole : i64 to index
  %total = arith.addi %count, %extra : index
  %n = call @box(%total) : (index) -> !py.dynamic
  return %n : !py.dynamic
}

py.func private @closure() {
  %seven = constant(#py.int<-7>)
  %word = call @text(%seven) : (!py.dynamic) -> !py.dynamic
  %scale = load @scale : f64
  %calls = load @calls : index
  %factor = arith.addf %scale, %scale : f64
  %m = pyMem.gcAllocFunction [f64, !py.dynamic, index]
  %f = pyMem.initFunc %m to @code[%factor, %word, %calls : f64, !py.dynamic, index]
  call @say(%seven) : (!py.dynamic) -> ()
  %n = function_call %f(%f)
  call @say(%n) : (!py.dynamic) -> ()
  return
}

// Prints the old value of each key from "0" to "19" that has one, and makes the key its own value.
py.func private @fill() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 20 : index
  %table = constant(#table)
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %n = call @box(%i) : (index) -> !py.dynamic
  %key = call @text(%n) : (!py.dynamic) -> !py.dynamic
  %hash = str_hash %key
  %old = dict_tryGetItem %table[%key hash(%hash)]
  %missing = isUnboundValue %old
  cf.cond_br %missing, ^set, ^show
^show:
  call @say(%old) : (!py.dynamic) -> ()
  cf.br ^set
^set:
  dict_setItem %table[%key hash(%hash)] to %key
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %end : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  %length = dict_len %table
  %count = call @box(%length) : (index) -> !py.dynamic
  call @say(%count) : (!py.dynamic) -> ()
  return
}

py.func private @collide() {
  %table = constant(#table)
  %name = constant(#py.str<"15">)
  %other = constant(#items)
  %hash = str_hash %name
  %value = dict_tryGetItem %table[%name hash(%hash)]
  intr_print %value
  %never = dict_tryGetItem %table[%other hash(%hash)]
  intr_print %name
  return
}

py.func @__init__() {
  call @subclass() : () -> ()
  call @closure() : () -> ()
  call @fill() : () -> ()
  invoke @collide() : () -> () label ^done unwind ^caught
^caught(%error: !py.dynamic):
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %items = constant(#items)
  %space = constant(#py.str<" caught ">)
  list_resize %items to %c2
  intr_print %space
  %first = list_getItem %items[%c0]
  call @say(%first) : (!py.dynamic) -> ()
  cf.br ^done
^done:
  return
}
