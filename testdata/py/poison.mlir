// AddressSanitizer sees an access past the end of an object, or to one that was freed.
// cc: -DIRC_GC_STRESS
// cc: -fsanitize=address

py.func @single(%element: !py.dynamic) -> !py.dynamic {
  %c1 = arith.constant 1 : index
  %tuple = constant(#py.globalValue<builtins.tuple>)
  %m = pyMem.gcAllocObject %tuple[%c1]
  %single = pyMem.initTuple %m to (%element)
  return %single : !py.dynamic
}
