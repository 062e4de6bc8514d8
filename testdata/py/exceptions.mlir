// cc: -DIRC_GC_STRESS
// A static exception subclass with a slot, unwind operands, raiseEx and function_invoke.
// Every case written directly in IR starts with the same minimal set of types.
#object = #py.globalValue<builtins.object, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.object>)>, slots = {__name__ = #py.str<"object">}>>
#type = #py.globalValue<builtins.type, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.type>, #object)>, instance_slots = #py.tuple<(#py.str<"__name__">, #py.str<"__new__">, #py.str<"__init__">)>, slots = {__name__ = #py.str<"type">}>>
#int = #py.globalValue<builtins.int, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.int>, #object)>, slots = {__name__ = #py.str<"int">}>>
#float = #py.globalValue<builtins.float, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.float>, #object)>, slots = {__name__ = #py.str<"float">}>>
#str = #py.globalValue<builtins.str, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.str>, #object)>, slots = {__name__ = #py.str<"str">}>>
#tuple = #py.globalValue<builtins.tuple, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.tuple>, #object)>, slots = {__name__ = #py.str<"tuple">}>>
#list = #py.globalValue<builtins.list, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.list>, #object)>, slots = {__name__ = #py.str<"list">}>>
#dict = #py.globalValue<builtins.dict, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.dict>, #object)>, slots = {__name__ = #py.str<"dict">}>>
#NoneType = #py.globalValue<builtins.NoneType, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.NoneType>, #object)>, slots = {__name__ = #py.str<"NoneType">}>>
#bool = #py.globalValue<builtins.bool, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.bool>, #int, #object)>, slots = {__name__ = #py.str<"bool">}>>
#function = #py.globalValue<builtins.function, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.function>, #object)>, instance_slots = #py.tuple<(#py.str<"__qualname__">, #py.str<"__defaults__">, #py.str<"__kwdefaults__">, #py.str<"__closure__">)>, slots = {__name__ = #py.str<"function">}>>
#BaseException = #py.globalValue<builtins.BaseException, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<builtins.BaseException>, #object)>, instance_slots = #py.tuple<(#py.str<"args">, #py.str<"__context__">, #py.str<"__cause__">)>, slots = {__name__ = #py.str<"BaseException">}>>
#None = #py.globalValue<builtins.None, const, initializer = #py.obj<#NoneType>>

py.external @builtins.object, #object
py.external @builtins.type, #type
py.external @builtins.int, #int
py.external @builtins.float, #float
py.external @builtins.str, #str
py.external @builtins.tuple, #tuple
py.external @builtins.list, #list
py.external @builtins.dict, #dict
py.external @builtins.NoneType, #NoneType
py.external @builtins.bool, #bool
py.external @builtins.function, #function
py.external @builtins.BaseException, #BaseException
py.external @builtins.None, #None

// The two functions the runtime calls. Here keys are equal only if identical.
py.func @pylir__eq__(%a: !py.dynamic, %b: !py.dynamic) -> !py.dynamic {
  %no = constant(#py.bool<False>)
  return %no : !py.dynamic
}

py.func @pylir__call__(%f: !py.dynamic, %args: !py.dynamic, %kw: !py.dynamic) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %first = tuple_getItem %args[%c0]
  return %first : !py.dynamic
}

py.func private @say(%s: !py.dynamic) {
  %nl = constant(#py.str<"\0A">)
  intr_print %s
  intr_print %nl
  return
}

py.func private @sayInt(%n: !py.dynamic) {
  %c0 = arith.constant 0 : index
  %t = constant(#str)
  %m = pyMem.gcAllocObject %t[%c0]
  %s = pyMem.initStrFromInt %m to %n
  call @say(%s) : (!py.dynamic) -> ()
  return
}

py.func private @box(%i: index) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %t = constant(#int)
  %m = pyMem.gcAllocObject %t[%c0]
  %n = pyMem.initIntSigned %m to %i
  return %n : !py.dynamic
}

py.func private @sayIndex(%i: index) {
  %n = call @box(%i) : (index) -> !py.dynamic
  call @sayInt(%n) : (!py.dynamic) -> ()
  return
}

py.func private @sayBool(%b: i1) {
  %yes = constant(#py.str<"yes">)
  %no = constant(#py.str<"no">)
  %s = arith.select %b, %yes, %no : !py.dynamic
  call @say(%s) : (!py.dynamic) -> ()
  return
}

// Makes enough garbage to force collections.
py.func private @churn() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 200000 : index
  %t = constant(#tuple)
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %x = call @box(%i) : (index) -> !py.dynamic
  %m = pyMem.gcAllocObject %t[%c1]
  %junk = pyMem.initTuple %m to (%x)
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %j, %n : index
  cf.cond_br %more, ^loop(%j : index), ^done
^done:
  return
}

#Oops = #py.globalValue<Oops, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<Oops>, #BaseException, #object)>, instance_slots = #py.tuple<(#py.str<"args">, #py.str<"__context__">, #py.str<"__cause__">, #py.str<"depth">)>, slots = {__name__ = #py.str<"Oops">}>>

py.func private @dive(%depth: index) -> index {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c50 = arith.constant 50 : index
  %deep = arith.cmpi uge, %depth, %c50 : index
  cf.cond_br %deep, ^throw, ^again
^again:
  %next = arith.addi %depth, %c1 : index
  %r = call @dive(%next) : (index) -> index
  %never = constant(#py.str<"not reached">)
  call @say(%never) : (!py.dynamic) -> ()
  return %r : index
^throw:
  %t = constant(#Oops)
  %m = pyMem.gcAllocObject %t[%c4]
  %e = pyMem.initObject %m
  %n = call @box(%depth) : (index) -> !py.dynamic
  setSlot %e[%c3] to %n
  raise %e
}

py.func private @rethrow(%self: !py.dynamic, %args: !py.dynamic, %kw: !py.dynamic) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %e = tuple_getItem %args[%c0]
  raise %e
}

py.func @__init__() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %c77 = arith.constant 77 : index
  %held = call @box(%c77) : (index) -> !py.dynamic
  %r = invoke @dive(%c0) : (index) -> index
    label ^missed unwind ^caught(%c9, %held : index, !py.dynamic)
^missed:
  unreachable
^caught(%e: !py.dynamic, %tag: index, %extra: !py.dynamic):
  call @churn() : () -> ()
  call @sayIndex(%tag) : (index) -> ()
  call @sayInt(%extra) : (!py.dynamic) -> ()
  %depth = getSlot %e[%c3]
  call @sayInt(%depth) : (!py.dynamic) -> ()
  %tuple = constant(#tuple)
  %m = pyMem.gcAllocObject %tuple[%c1]
  %args = pyMem.initTuple %m to (%e)
  %kw = constant(#py.dict<{}>)
  %f = constant(#py.function<@rethrow>)
  %x = function_invoke %f(%f, %args, %kw)
    label ^missed unwind ^second
^second(%e2: !py.dynamic):
  %same = is %e, %e2
  call @sayBool(%same) : (i1) -> ()
  raiseEx %e2
    label ^missed unwind ^third(%c3 : index)
^third(%e3: !py.dynamic, %k: index):
  %t = typeOf %e3
  %name = getSlot %t[%c0]
  call @say(%name) : (!py.dynamic) -> ()
  %mro = type_mro %t
  %base = constant(#BaseException)
  %derived = tuple_contains %base in %mro
  call @sayBool(%derived) : (i1) -> ()
  %n = invoke @box(%k) : (index) -> !py.dynamic
    label ^fine(%c1 : index) unwind ^second
^fine(%one: index):
  call @sayInt(%n) : (!py.dynamic) -> ()
  call @sayIndex(%one) : (index) -> ()
  return
}
