// Integers that take several limbs and do not fill the last.

func.func @show(%a: i200, %b: i200, %by: i200) attributes {no_inline} {
  %add = arith.addi %a, %b : i200
  vector.print %add : i200
  %sub = arith.subi %a, %b : i200
  vector.print %sub : i200
  %mul = arith.muli %a, %b : i200
  vector.print %mul : i200
  %divs = arith.divsi %a, %b : i200
  vector.print %divs : i200
  %divu = arith.divui %a, %b : i200
  vector.print %divu : i200
  %ceildivs = arith.ceildivsi %a, %b : i200
  vector.print %ceildivs : i200
  %ceildivu = arith.ceildivui %a, %b : i200
  vector.print %ceildivu : i200
  %floordivs = arith.floordivsi %a, %b : i200
  vector.print %floordivs : i200
  %rems = arith.remsi %a, %b : i200
  vector.print %rems : i200
  %remu = arith.remui %a, %b : i200
  vector.print %remu : i200
  %maxs = arith.maxsi %a, %b : i200
  vector.print %maxs : i200
  %maxu = arith.maxui %a, %b : i200
  vector.print %maxu : i200
  %mins = arith.minsi %a, %b : i200
  vector.print %mins : i200
  %minu = arith.minui %a, %b : i200
  vector.print %minu : i200
  %and = arith.andi %a, %b : i200
  vector.print %and : i200
  %or = arith.ori %a, %b : i200
  vector.print %or : i200
  %xor = arith.xori %a, %b : i200
  vector.print %xor : i200
  %shl = arith.shli %a, %by : i200
  vector.print %shl : i200
  %shrs = arith.shrsi %a, %by : i200
  vector.print %shrs : i200
  %shru = arith.shrui %a, %by : i200
  vector.print %shru : i200
  %wider = arith.extsi %a : i200 to i300
  vector.print %wider : i300
  %narrower = arith.trunci %a : i200 to i70
  vector.print %narrower : i70
  %zeros = math.ctlz %b : i200
  vector.print %zeros : i200
  %float = arith.sitofp %a : i200 to f64
  %rounded = arith.fptosi %float : f64 to i300
  vector.print %rounded : i300
  return
}

func.func @main() {
  %a0 = arith.constant -1797010299914431210413179829509605039731475627537851106401 : i200
  %b0 = arith.constant 6366805760909027985741435139224001 : i200
  %c0 = arith.constant 131 : i200
  call @show(%a0, %b0, %c0) : (i200, i200, i200) -> ()
  %a1 = arith.constant 803469022129495137770981046170581301261101496891396417650687 : i200
  %b1 = arith.constant -12345 : i200
  %c1 = arith.constant 64 : i200
  call @show(%a1, %b1, %c1) : (i200, i200, i200) -> ()
  return
}
