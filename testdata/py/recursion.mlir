// Each kind of endless recursion is stopped, even where a C compiler could make the call a jump.
// cc: -DIRC_FAIL=on_failure

py.func @direct() {
  call @direct() : () -> ()
  return
}

py.func private @code(%self: !py.dynamic) -> !py.dynamic {
  %result = function_call %self(%self)
  return %result : !py.dynamic
}

py.func @through_object() {
  %function = constant(#py.function<@code>)
  %result = function_call %function(%function)
  return
}

// The key has the hash of the one in the dict, so the two are compared.
py.func @through_dict() {
  %dict = constant(#py.dict<{#py.int<0> to #py.int<0>}>)
  %key = constant(#py.tuple<()>)
  %c0 = arith.constant 0 : index
  %value = dict_tryGetItem %dict[%key hash(%c0)]
  return
}

py.func private @pylir__eq__(%a: !py.dynamic, %b: !py.dynamic) -> !py.dynamic {
  call @through_dict() : () -> ()
  return %a : !py.dynamic
}
