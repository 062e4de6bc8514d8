module {
  func.func @choose(%arg0: i1, %arg1: i32) -> i32 {
    cf.assert %arg0, "a \22quoted\22 message"
    cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb3
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb1
    cf.switch %arg1 : i32, [
      default: ^bb3,
      1: ^bb2(%arg1 : i32),
      5: ^bb1(%0 : i32)
    ]
  ^bb2(%1: i32):  // 2 preds: ^bb1, ^bb3
    return %1 : i32
  ^bb3:  // 2 preds: ^bb0, ^bb1
    %c9_i32 = arith.constant 9 : i32
    cf.br ^bb2(%c9_i32 : i32)
  }
}
