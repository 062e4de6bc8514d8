// A constant dict finds its numbers by py.object_hash, also where that is narrower than they are.
// irc: --index-bits=32
#table = #py.dict<{
  #py.int<0> to #py.str<"a">, #py.int<4294967296> to #py.str<"b">, #py.int<2147483648> to #py.str<"c">,
  #py.int<-1> to #py.str<"d">, #py.int<1000000000000000000000> to #py.str<"e">, #py.float<0.1> to #py.str<"f">,
  #py.int<-9000000000> to #py.str<"g">, #py.int<7> to #py.str<"h">, #py.int<8> to #py.str<"\0A">}>

py.func @__init__() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = constant(#table)
  %keys = constant(#py.tuple<(#py.int<0>, #py.int<4294967296>, #py.int<2147483648>, #py.int<-1>,
    #py.int<1000000000000000000000>, #py.float<0.1>, #py.int<-9000000000>, #py.int<7>, #py.int<8>)>)
  %count = tuple_len %keys
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %key = tuple_getItem %keys[%i]
  %hash = object_hash %key
  %value = dict_tryGetItem %table[%key hash(%hash)]
  intr_print %value
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %count : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  return
}
