// cc: -DIRC_GC_STRESS
// Objects in the frame, of several layouts, used alone and inside a loop.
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

#Pair = #py.globalValue<Pair, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<Pair>, #object)>, instance_slots = #py.tuple<(#py.str<"a">, #py.str<"b">)>>>

py.func @__init__() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %c1000 = arith.constant 1000 : index
  %tuple = constant(#tuple)
  %int = constant(#int)
  %str = constant(#str)
  %float = constant(#float)
  %list = constant(#list)
  %dict = constant(#dict)
  %pair = constant(#Pair)
  %left = constant(#py.str<"left">)
  %right = constant(#py.str<"right">)
  %m0 = pyMem.stackAllocObject tuple %tuple[2]
  %t = pyMem.initTuple %m0 to (%left, %right)
  %second = tuple_getItem %t[%c1]
  call @say(%second) : (!py.dynamic) -> ()
  %m1 = pyMem.stackAllocObject int %int[0]
  %seven = pyMem.initIntUnsigned %m1 to %c7
  %m2 = pyMem.stackAllocObject string %str[0]
  %digit = pyMem.initStrFromInt %m2 to %seven
  %m3 = pyMem.stackAllocObject string %str[0]
  %joined = pyMem.initStr %m3 to %left, %digit, %right
  intr_print %joined
  %m4 = pyMem.stackAllocObject string %str[0]
  %empty = pyMem.initStr %m4
  call @say(%empty) : (!py.dynamic) -> ()
  %m5 = pyMem.stackAllocObject float %float[0]
  %half = arith.constant 5.000000e-01 : f64
  %f = pyMem.initFloat %m5 to %half
  %v = float_toF64 %f
  %same = arith.cmpf oeq, %v, %half : f64
  call @sayBool(%same) : (i1) -> ()
  %m6 = pyMem.stackAllocObject list %list[0]
  %l = pyMem.initList %m6 to [%right, %left]
  %item = list_getItem %l[%c1]
  call @say(%item) : (!py.dynamic) -> ()
  %m7 = pyMem.stackAllocObject dict %dict[0]
  %d = pyMem.initDict %m7
  %h = str_hash %left
  dict_setItem %d[%left hash(%h)] to %right
  %got = dict_tryGetItem %d[%left hash(%h)]
  call @say(%got) : (!py.dynamic) -> ()
  cf.br ^loop(%c0, %c0 : index, index)
^loop(%i: index, %fresh: index):
  // Each execution starts from unbound slots again.
  %m8 = pyMem.stackAllocObject object %pair[2]
  %p = pyMem.initObject %m8
  %old = getSlot %p[%c1]
  %unbound = isUnboundValue %old
  %step = arith.select %unbound, %c1, %c0 : index
  setSlot %p[%c1] to %left
  %total = arith.addi %fresh, %step : index
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %j, %c1000 : index
  cf.cond_br %more, ^loop(%j, %total : index, index), ^done
^done:
  call @sayIndex(%total) : (index) -> ()
  return
}
