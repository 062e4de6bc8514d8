// irc: --passes=lower-py
// omit: low\.global
// Only the path that raises can collect, so only it enters a frame, and it calls the runtime out of line.
!O = !py.dynamic
#error = #py.globalValue<error, const, initializer = #py.type<instance_slots = <(#py.str<"args">)>>>

py.func @first_slot(%x: !O) -> !O {
  %c0 = arith.constant 0 : index
  %slot = getSlot %x[%c0]
  %lacks = isUnboundValue %slot
  cf.cond_br %lacks, ^fail, ^pass
^pass:
  return %slot : !O
^fail:
  %error = constant(#error)
  %memory = pyMem.gcAllocObject %error[%c0]
  %exception = pyMem.initObject %memory
  setSlot %exception[%c0] to %x
  raise %exception
}
