// irc: --index-bits=32 --passes=canonicalize
func.func @constants() -> (i32, f32, i1, i1, f32, i64, f32, i32, index) {
  %i = arith.constant 6 : i32
  %x = arith.constant -2.5 : f32
  %product = arith.muli %i, %i : i32
  %sum = arith.addf %x, %x : f32
  %below = arith.cmpi slt, %i, %product : i32
  %above = arith.cmpf ogt, %x, %sum : f32
  %negated = arith.negf %x : f32
  %wide = arith.extsi %i : i32 to i64
  %floor = math.floor %x : f32
  %bits = math.ctpop %i : i32
  %n = arith.constant 5 : index
  %mapped = affine.apply affine_map<(d) -> (d * 3 + 2)>(%n)
  return %product, %sum, %below, %above, %negated, %wide, %floor, %bits, %mapped
    : i32, f32, i1, i1, f32, i64, f32, i32, index
}

func.func @identities(%x: i32, %c: i1) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %unused = arith.muli %x, %x : i32
  %sum = arith.addi %x, %zero : i32
  %same = arith.select %c, %x, %sum : i32
  return %sum, %same : i32, i32
}

func.func @constant_goes_right(%x: i32) -> (i32, i1) {
  %three = arith.constant 3 : i32
  %product = arith.muli %three, %x : i32
  %above = arith.cmpi slt, %three, %x : i32
  return %product, %above : i32, i1
}

func.func @chains(%x: i8) -> (i8, i64) {
  %three = arith.constant 3 : i8
  %once = arith.addi %x, %three : i8
  %twice = arith.addi %once, %three : i8
  %wide = arith.extsi %x : i8 to i32
  %wider = arith.extsi %wide : i32 to i64
  return %twice, %wider : i8, i64
}

func.func @cancelling_casts(%x: i32) -> i32 {
  %there = builtin.unrealized_conversion_cast %x : i32 to si32
  %back = builtin.unrealized_conversion_cast %there : si32 to i32
  return %back : i32
}

func.func @inverted_comparison(%x: i32, %y: i32) -> i1 {
  %true = arith.constant true
  %below = arith.cmpi slt, %x, %y : i32
  %not_below = arith.xori %below, %true : i1
  return %not_below : i1
}

func.func @pinned_index() -> index {
  %bits = index.sizeof
  return %bits : index
}
