// A module with no @__init__, which a C host starts and calls.
#error = #py.globalValue<error, const, initializer = #py.str<"negative">>
py.external @errors.negative, #error

py.func @doubled(%n: !py.dynamic) -> !py.dynamic {
  %zero = constant(#py.int<0>)
  %negative = int_cmp lt %n, %zero
  cf.cond_br %negative, ^refuse, ^add
^refuse:
  %error = constant(#error)
  raise %error
^add:
  %c0 = arith.constant 0 : index
  %int = constant(#py.globalValue<builtins.int>)
  %m = pyMem.gcAllocObject %int[%c0]
  %sum = pyMem.initIntAdd %m to %n + %n
  return %sum : !py.dynamic
}

py.func @box(%i: index) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %int = constant(#py.globalValue<builtins.int>)
  %m = pyMem.gcAllocObject %int[%c0]
  %n = pyMem.initIntSigned %m to %i
  return %n : !py.dynamic
}

py.func private @show(%n: !py.dynamic) {
  %c0 = arith.constant 0 : index
  %str = constant(#py.globalValue<builtins.str>)
  %m = pyMem.gcAllocObject %str[%c0]
  %s = pyMem.initStrFromInt %m to %n
  intr_print %s
  return
}

// Prints twice `n`, or the exception.
py.func @show.doubled(%n: !py.dynamic) {
  %twice = invoke @doubled(%n) : (!py.dynamic) -> !py.dynamic label ^ok unwind ^caught
^ok:
  call @show(%twice) : (!py.dynamic) -> ()
  return
^caught(%error: !py.dynamic):
  intr_print %error
  return
}
