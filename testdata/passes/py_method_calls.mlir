// irc: --passes=py-specialize
// Both calls of a method that was looked up become calls of one function.
!O = !py.dynamic

py.func @first(%x: !O) -> !O {
  %c1 = arith.constant 1 : index
  %function = constant(#py.globalValue<builtins.function>)
  %type = typeOf %x
  %mro = type_mro %type
  %method = mroLookup %c1 in %mro
  %lacks = isUnboundValue %method
  cf.cond_br %lacks, ^done(%x : !O), ^found
^found:
  %kind = typeOf %method
  %is_plain = is %kind, %function
  cf.cond_br %is_plain, ^plain, ^other
^plain:
  %result = function_call %method(%method, %x, %x)
  cf.br ^done(%result : !O)
^other:
  %is_same = is %method, %x
  cf.cond_br %is_same, ^fail, ^done(%kind : !O)
^fail:
  raise %x
^done(%r: !O):
  return %r : !O
}

py.func @second(%x: !O) -> !O {
  %c1 = arith.constant 1 : index
  %function = constant(#py.globalValue<builtins.function>)
  %type = typeOf %x
  %mro = type_mro %type
  %method = mroLookup %c1 in %mro
  %lacks = isUnboundValue %method
  cf.cond_br %lacks, ^done(%x : !O), ^found
^found:
  %kind = typeOf %method
  %is_plain = is %kind, %function
  cf.cond_br %is_plain, ^plain, ^other
^plain:
  %result = function_call %method(%method, %x, %x)
  cf.br ^done(%result : !O)
^other:
  %is_same = is %method, %x
  cf.cond_br %is_same, ^fail, ^done(%kind : !O)
^fail:
  raise %x
^done(%r: !O):
  return %r : !O
}
