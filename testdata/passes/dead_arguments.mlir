// irc: --passes=dead-arguments
func.func private @callee(%used: i32, %unused: i64) -> (i32, i32) {
  return %used, %used : i32, i32
}

func.func @caller(%x: i32, %y: i64) -> i32 {
  %r:2 = call @callee(%x, %y) : (i32, i64) -> (i32, i32)
  return %r#1 : i32
}
