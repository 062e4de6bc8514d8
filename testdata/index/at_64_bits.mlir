// irc: --index-bits=64
// All 26 index ops.

func.func @show(%a: index, %b: index, %by: index) attributes {no_inline} {
  %add = index.add %a, %b
  vector.print %add : index
  %sub = index.sub %a, %b
  vector.print %sub : index
  %mul = index.mul %a, %b
  vector.print %mul : index
  %divs = index.divs %a, %b
  vector.print %divs : index
  %divu = index.divu %a, %b
  vector.print %divu : index
  %ceildivs = index.ceildivs %a, %b
  vector.print %ceildivs : index
  %ceildivu = index.ceildivu %a, %b
  vector.print %ceildivu : index
  %floordivs = index.floordivs %a, %b
  vector.print %floordivs : index
  %rems = index.rems %a, %b
  vector.print %rems : index
  %remu = index.remu %a, %b
  vector.print %remu : index
  %maxs = index.maxs %a, %b
  vector.print %maxs : index
  %maxu = index.maxu %a, %b
  vector.print %maxu : index
  %mins = index.mins %a, %b
  vector.print %mins : index
  %minu = index.minu %a, %b
  vector.print %minu : index
  %and = index.and %a, %b
  vector.print %and : index
  %or = index.or %a, %b
  vector.print %or : index
  %xor = index.xor %a, %b
  vector.print %xor : index
  %shl = index.shl %a, %by
  vector.print %shl : index
  %shrs = index.shrs %a, %by
  vector.print %shrs : index
  %shru = index.shru %a, %by
  vector.print %shru : index
  %less = index.cmp ult(%a, %b)
  vector.print %less : i1
  %casts = index.casts %a : index to i64
  vector.print %casts : i64
  %castu = index.castu %a : index to i128
  vector.print %castu : i128
  %width = index.sizeof
  vector.print %width : index
  %yes = index.bool.constant true
  vector.print %yes : i1
  return
}

func.func @main() {
  %a0 = index.constant -7
  %b0 = index.constant 2
  %c0 = index.constant 3
  call @show(%a0, %b0, %c0) : (index, index, index) -> ()
  %a1 = index.constant 9223372036854775807
  %b1 = index.constant -5
  %c1 = index.constant 63
  call @show(%a1, %b1, %c1) : (index, index, index) -> ()
  %a2 = index.constant -9223372036854775808
  %b2 = index.constant 3
  %c2 = index.constant 1
  call @show(%a2, %b2, %c2) : (index, index, index) -> ()
  return
}
