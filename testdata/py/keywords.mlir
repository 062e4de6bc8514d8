// Pylir passes one constant empty dict to every call with no keywords. What a function puts in its **kwargs survives
// a collection, and no other call sees it.
// cc: -DIRC_GC_STRESS
#fill = #py.globalValue<fill, const, initializer = #py.function<@fill>>
#count = #py.globalValue<count, const, initializer = #py.function<@count>>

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

py.func private @say_length(%dict: !py.dynamic) {
  %length = dict_len %dict
  %text = call @text(%length) : (index) -> !py.dynamic
  call @say(%text) : (!py.dynamic) -> ()
  return
}

py.func private @put(%dict: !py.dynamic) {
  %c7 = arith.constant 7 : index
  %key = constant(#py.str<"k">)
  %hash = str_hash %key
  %value = call @text(%c7) : (index) -> !py.dynamic
  dict_setItem %dict[%key hash(%hash)] to %value
  return
}

// def fill(**kwargs): print(len(kwargs)); kwargs["k"] = str(7); print(len(kwargs))
py.func private @fill_body(%self: !py.dynamic, %kwargs: !py.dynamic) -> !py.dynamic {
  call @say_length(%kwargs) : (!py.dynamic) -> ()
  call @put(%kwargs) : (!py.dynamic) -> ()
  call @say_length(%kwargs) : (!py.dynamic) -> ()
  return %self : !py.dynamic
}

py.func private @fill(%self: !py.dynamic, %args: !py.dynamic, %kwargs: !py.dynamic) -> !py.dynamic {
  %result = call @fill_body(%self, %kwargs) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  return %result : !py.dynamic
}

py.func private @count(%self: !py.dynamic, %args: !py.dynamic, %kwargs: !py.dynamic) -> !py.dynamic {
  call @say_length(%kwargs) : (!py.dynamic) -> ()
  return %self : !py.dynamic
}

py.func @pylir__call__(%callable: !py.dynamic, %args: !py.dynamic, %kwargs: !py.dynamic) -> !py.dynamic {
  %result = function_call %callable(%callable, %args, %kwargs)
  return %result : !py.dynamic
}

py.func @__init__() {
  %fill = constant(#fill)
  %count = constant(#count)
  %args = constant(#py.tuple<()>)
  %empty = constant(#py.dict<{}>)

  // Through the object, and then with the binding inlined.
  %0 = call @pylir__call__(%fill, %args, %empty) : (!py.dynamic, !py.dynamic, !py.dynamic) -> !py.dynamic
  %1 = call @fill_body(%fill, %empty) : (!py.dynamic, !py.dynamic) -> !py.dynamic
  %2 = call @pylir__call__(%count, %args, %empty) : (!py.dynamic, !py.dynamic, !py.dynamic) -> !py.dynamic

  // With the body inlined too.
  call @put(%empty) : (!py.dynamic) -> ()
  %3 = call @pylir__call__(%count, %args, %empty) : (!py.dynamic, !py.dynamic, !py.dynamic) -> !py.dynamic
  %key = constant(#py.str<"k">)
  %hash = str_hash %key
  %value = dict_tryGetItem %empty[%key hash(%hash)]
  call @say(%value) : (!py.dynamic) -> ()

  // A constant list can be written to as well.
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %list = constant(#py.list<[#py.str<"old">]>)
  %nine = call @text(%c9) : (index) -> !py.dynamic
  list_setItem %list[%c0] to %nine
  %litter = call @text(%c0) : (index) -> !py.dynamic
  %item = list_getItem %list[%c0]
  call @say(%item) : (!py.dynamic) -> ()

  // So can a dict that is spelled as an instance.
  %instance = constant(#py.obj<#py.globalValue<builtins.dict>>)
  call @put(%instance) : (!py.dynamic) -> ()
  %more_litter = call @text(%c0) : (index) -> !py.dynamic
  %entry = dict_tryGetItem %instance[%key hash(%hash)]
  call @say(%entry) : (!py.dynamic) -> ()
  return
}
