// irc: --util-masks=_ZN7lingodb7runtime10bloomMasksE
// The host has the masks, and functions under mangled names that take strings and buffers in registers and on the stack.
func.func private @_ZN4host4showEbxxxxnn(i1 {llvm.zeroext}, i64, i64, i64, i64, !util.varlen32, !util.buffer<i32>) -> !util.varlen32

func.func @matches(%hash: index, %bucket: !util.ref<i8>) -> i1 {
  %matches = util.ptr_tag_matches %hash, %bucket : <i8>
  return %matches : i1
}

func.func @show(%numbers: !util.ref<i32>, %count: index) -> index {
  %true = arith.constant true
  %n = arith.constant 1 : i64
  %name = util.varlen32_create_const "a\00b??/ and the rest"
  %buffer = util.buffer_create %numbers : <i32>, %count -> <i32>
  %reply = func.call @_ZN4host4showEbxxxxnn(%true, %n, %n, %n, %n, %name, %buffer)
      : (i1, i64, i64, i64, i64, !util.varlen32, !util.buffer<i32>) -> !util.varlen32
  %length = util.varlen32_getlen %reply
  return %length : index
}

// A local for the host, after one that would leave it misaligned.
func.func private @show_alignment(!util.ref<i8>, !util.ref<tuple<i1, i128>>)
func.func @lend_local() {
  %byte = util.alloca() : <i8>
  %row = util.alloca() : <tuple<i1, i128>>
  func.call @show_alignment(%byte, %row) : (!util.ref<i8>, !util.ref<tuple<i1, i128>>) -> ()
  return
}
