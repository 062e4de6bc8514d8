// cc: -DIRC_GC_STRESS
// irc: --index-bits=64
// Signed and unsigned boxing, addition across signs and word boundaries, comparisons.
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

py.func private @add(%a: !py.dynamic, %b: !py.dynamic) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %t = constant(#int)
  %m = pyMem.gcAllocObject %t[%c0]
  %r = pyMem.initIntAdd %m to %a + %b
  call @sayInt(%r) : (!py.dynamic) -> ()
  return %r : !py.dynamic
}

py.func @__init__() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = constant(#int)
  %ones = arith.constant -1 : index
  %least = arith.constant -9223372036854775808 : index
  %minusOne = call @box(%ones) : (index) -> !py.dynamic
  call @sayInt(%minusOne) : (!py.dynamic) -> ()
  %m = pyMem.gcAllocObject %t[%c0]
  %umax = pyMem.initIntUnsigned %m to %ones
  call @sayInt(%umax) : (!py.dynamic) -> ()
  %min = call @box(%least) : (index) -> !py.dynamic
  %one = call @box(%c1) : (index) -> !py.dynamic
  %zero = call @add(%one, %minusOne) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %below = call @add(%min, %minusOne) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %twice = call @add(%min, %min) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %back = call @add(%twice, %umax) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %pow = call @add(%umax, %one) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %none = call @add(%pow, %twice) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %big = constant(#py.int<1000000000000000000000000000000000000000>)
  %borrow = call @add(%minusOne, %big) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %true = constant(#py.bool<True>)
  %two = call @add(%true, %true) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %0 = int_cmp eq %back, %minusOne
  call @sayBool(%0) : (i1) -> ()
  %1 = int_cmp ne %none, %zero
  call @sayBool(%1) : (i1) -> ()
  %2 = int_cmp lt %twice, %below
  call @sayBool(%2) : (i1) -> ()
  %3 = int_cmp le %min, %below
  call @sayBool(%3) : (i1) -> ()
  %4 = int_cmp gt %umax, %minusOne
  call @sayBool(%4) : (i1) -> ()
  %5 = int_cmp ge %twice, %pow
  call @sayBool(%5) : (i1) -> ()
  %6 = int_toIndex %umax
  call @sayIndex(%6) : (index) -> ()
  %7 = int_toIndex %min
  call @sayIndex(%7) : (index) -> ()
  %8 = bool_toI1 %none
  call @sayBool(%8) : (i1) -> ()
  return
}
