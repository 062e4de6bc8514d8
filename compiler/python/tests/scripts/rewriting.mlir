module {
  func.func @f(%arg0: i32, %arg1: i32) -> i32 {
    %c1_i32 = arith.constant 1 : i32
    %0 = arith.shli %arg0, %c1_i32 : i32
    %1 = arith.shli %0, %c1_i32 : i32
    %c5_i32 = arith.constant 5 : i32
    %2 = arith.subi %1, %arg1 : i32
    %3 = arith.xori %2, %c5_i32 {my.tag = "new"} : i32
    return %3 : i32
  }
  func.func @g(%arg0: i32, %arg1: i32) -> i32 {
    %c1_i32 = arith.constant 1 : i32
    %0 = arith.shli %arg0, %c1_i32 : i32
    %1 = arith.shli %0, %c1_i32 : i32
    %c5_i32 = arith.constant 5 : i32
    %2 = arith.subi %1, %arg1 : i32
    %3 = arith.xori %2, %c5_i32 {my.tag = "new"} : i32
    return %3 : i32
  }
  func.func private @moved(f32)
}
