// irc: --passes=symbol-dce
memref.global "private" @unused : memref<i32> = dense<1>

func.func private @only_calls_itself() {
  call @only_calls_itself() : () -> ()
  return
}

func.func private @called()

func.func @public() {
  call @called() : () -> ()
  return
}
