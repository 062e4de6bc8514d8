module attributes {my.version = 3 : i64} {
  func.func nested @external(i64) -> i64
  func.func @square(%arg0: i64) -> i64 {
    %0 = arith.muli %arg0, %arg0 : i64
    return %0 : i64
  }
  func.func @both(%arg0: i64, %arg1: i64) -> (i64, i64) {
    %0 = arith.addi %arg0, %arg1 : i64
    %1 = arith.subi %arg0, %arg1 : i64
    return %0, %1 : i64, i64
  }
  func.func @main(%arg0: i64 {my.name = "input"}) -> i64 attributes {llvm.emit_c_interface} {
    %0 = call @square(%arg0) : (i64) -> i64
    %1 = call @external(%0) : (i64) -> i64
    %2:2 = call @both(%0, %1) : (i64, i64) -> (i64, i64)
    %f = constant @square : (i64) -> i64
    %3 = call_indirect %f(%2#0) : (i64) -> i64
    return %3 : i64
  }
  module {
    func.func private @nested()
  }
}
