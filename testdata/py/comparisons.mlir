// Pylir's int and str compare themselves with whatever they are given, and its numbers inherit object.__hash__.
#int = #py.globalValue<builtins.int>
#None = #py.globalValue<builtins.None>

py.func private @show(%holds: i1, %word: !py.dynamic) {
  %dash = constant(#py.str<" -">)
  %shown = arith.select %holds, %word, %dash : !py.dynamic
  intr_print %shown
  return
}

// Prints a line: the label, and each way in which the two are equal or unequal.
py.func private @equate(%label: !py.dynamic, %a: !py.dynamic, %b: !py.dynamic) {
  %eq = constant(#py.str<" eq">)
  %ne = constant(#py.str<" ne">)
  %str = constant(#py.str<" str">)
  %hash = constant(#py.str<" hash">)
  %newline = constant(#py.str<"\0A">)
  %is_eq = int_cmp eq %a, %b
  %is_ne = int_cmp ne %a, %b
  %is_str = str_equal %a, %b
  %hash_a = object_hash %a
  %hash_b = object_hash %b
  %is_hash = arith.cmpi eq, %hash_a, %hash_b : index
  intr_print %label
  call @show(%is_eq, %eq) : (i1, !py.dynamic) -> ()
  call @show(%is_ne, %ne) : (i1, !py.dynamic) -> ()
  call @show(%is_str, %str) : (i1, !py.dynamic) -> ()
  call @show(%is_hash, %hash) : (i1, !py.dynamic) -> ()
  intr_print %newline
  return
}

py.func private @successor(%n: !py.dynamic) -> !py.dynamic {
  %c0 = arith.constant 0 : index
  %int = constant(#int)
  %one = constant(#py.int<1>)
  %m = pyMem.gcAllocObject %int[%c0]
  %sum = pyMem.initIntAdd %m to %n + %one
  return %sum : !py.dynamic
}

// Prints a line: whether a bool that is made at run time is the constant True.
py.func private @is_true(%condition: i1) {
  %c0 = arith.constant 0 : index
  %bool = constant(#py.globalValue<builtins.bool>)
  %True = constant(#py.bool<True>)
  %wide = arith.extui %condition : i1 to i64
  %bit = arith.index_cast %wide : i64 to index
  %m = pyMem.gcAllocObject %bool[%c0]
  %boxed = pyMem.initIntUnsigned %m to %bit
  %same = is %boxed, %True
  %word = constant(#py.str<"is True\0A">)
  call @show(%same, %word) : (i1, !py.dynamic) -> ()
  return
}

py.func @__init__() {
  %true = arith.constant true
  call @is_true(%true) : (i1) -> ()

  %label1 = constant(#py.str<"0, None:">)
  %a1 = constant(#py.int<0>)
  %b1 = constant(#None)
  call @equate(%label1, %a1, %b1) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label2 = constant(#py.str<"empty str, None:">)
  %a2 = constant(#py.str<"">)
  %b2 = constant(#None)
  call @equate(%label2, %a2, %b2) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label3 = constant(#py.str<"str, 3:">)
  %a3 = constant(#py.str<"a">)
  %b3 = constant(#py.int<3>)
  call @equate(%label3, %a3, %b3) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label4 = constant(#py.str<"0, empty tuple:">)
  %a4 = constant(#py.int<0>)
  %b4 = constant(#py.tuple<()>)
  call @equate(%label4, %a4, %b4) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label5 = constant(#py.str<"1, True:">)
  %a5 = constant(#py.int<1>)
  %b5 = constant(#py.bool<True>)
  call @equate(%label5, %a5, %b5) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label6 = constant(#py.str<"int(), 0:">)
  %a6 = constant(#py.obj<#int>)
  %b6 = constant(#py.int<0>)
  call @equate(%label6, %a6, %b6) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label7 = constant(#py.str<"2, 2.0:">)
  %a7 = constant(#py.int<2>)
  %b7 = constant(#py.float<2.0>)
  call @equate(%label7, %a7, %b7) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label8 = constant(#py.str<"2, 2.5:">)
  %a8 = constant(#py.int<2>)
  %b8 = constant(#py.float<2.5>)
  call @equate(%label8, %a8, %b8) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label9 = constant(#py.str<"a sum, 10^12 as a float:">)
  %a9 = constant(#py.int<999999999999>)
  %b9 = constant(#py.float<1.0e12>)
  %next9 = call @successor(%a9) : (!py.dynamic) -> !py.dynamic
  call @equate(%label9, %next9, %b9) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()

  %label10 = constant(#py.str<"a sum, 10^30:">)
  %a10 = constant(#py.int<999999999999999999999999999999>)
  %b10 = constant(#py.int<1000000000000000000000000000000>)
  %next10 = call @successor(%a10) : (!py.dynamic) -> !py.dynamic
  call @equate(%label10, %next10, %b10) : (!py.dynamic, !py.dynamic, !py.dynamic) -> ()
  return
}
