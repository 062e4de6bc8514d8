// cc: -DIRC_GC_STRESS
// Float objects, float constants and globals of every permitted type.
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

py.global "private" @scale : f64
py.global "private" @count : index = 40 : index
py.global @kept : !py.dynamic = #py.float<2.500000e-01>

py.func private @sayScaled(%x: !py.dynamic) {
  %v = float_toF64 %x
  %k = load @scale : f64
  %p = arith.mulf %v, %k : f64
  %w = arith.fptosi %p : f64 to i64
  %i = arith.index_cast %w : i64 to index
  call @sayIndex(%i) : (index) -> ()
  return
}

py.func @__init__() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %t = constant(#float)
  %thousand = arith.constant 1.000000e+03 : f64
  store %thousand : f64 into @scale
  %start = load @kept : !py.dynamic
  call @sayScaled(%start) : (!py.dynamic) -> ()
  %a = float_toF64 %start
  %b = arith.constant -3.500000e+00 : f64
  %sum = arith.addf %a, %b : f64
  %m = pyMem.gcAllocObject %t[%c0]
  %x = pyMem.initFloat %m to %sum
  store %x : !py.dynamic into @kept
  %eight = arith.constant 8.000000e+00 : f64
  store %eight : f64 into @scale
  %n = load @count : index
  %n2 = arith.addi %n, %c2 : index
  store %n2 : index into @count
  call @churn() : () -> ()
  %y = load @kept : !py.dynamic
  call @sayScaled(%y) : (!py.dynamic) -> ()
  %yt = typeOf %y
  %name = getSlot %yt[%c0]
  call @say(%name) : (!py.dynamic) -> ()
  %n3 = load @count : index
  call @sayIndex(%n3) : (index) -> ()
  return
}
