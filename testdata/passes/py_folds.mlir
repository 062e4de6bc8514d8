// irc: --passes=canonicalize
!O = !py.dynamic
#slotted = #py.globalValue<Slotted, const, initializer = #py.type<instance_slots = #py.tuple<(#py.str<"x">)>>>
#type = #py.globalValue<builtins.type, const, initializer = #py.type<instance_slots = #py.tuple<(#py.str<"name">)>>>
#named = #py.globalValue<Named, const, initializer = #py.type<slots = {name = #py.str<"named">}>>

py.func @numbers() -> (index, i1, i1, f64) {
  %three = constant(#py.int<3>)
  %yes = constant(#py.bool<True>)
  %half = constant(#py.float<0.5>)
  %index = int_toIndex %three
  %less = int_cmp lt %three, %yes
  %flag = bool_toI1 %yes
  %number = float_toF64 %half
  return %index, %less, %flag, %number : index, i1, i1, f64
}

py.func @strings(%any: !O) -> (index, i1, i1, i1) {
  %s = constant(#py.str<"s">)
  %hash = str_hash %s
  %equal = str_equal %s, %s
  %same = is %any, %any
  %unbound = isUnboundValue %s
  return %hash, %equal, %same, %unbound : index, i1, i1, i1
}

py.func @containers() -> (index, !O, i1) {
  %c0 = arith.constant 0 : index
  %tuple = constant(#py.tuple<(#py.int<7>)>)
  %length = tuple_len %tuple
  %first = tuple_getItem %tuple[%c0]
  %contains = tuple_contains %first in %tuple
  return %length, %first, %contains : index, !O, i1
}

py.func @types() -> (!O, !O, !O, !O, !O) {
  %c0 = arith.constant 0 : index
  %slotted = constant(#slotted)
  %named = constant(#named)
  %bases = constant(#py.tuple<(#slotted, #named)>)
  %type = typeOf %slotted
  %mro = type_mro %slotted
  %slots = type_slots %slotted
  %name = getSlot %named[%c0]
  %inherited = mroLookup %c0 in %bases
  return %type, %mro, %slots, %name, %inherited : !O, !O, !O, !O, !O
}
