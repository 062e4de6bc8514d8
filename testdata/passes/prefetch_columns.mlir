// irc: --passes=prefetch-columns
func.func @scan(%n: index, %keep: i1, %column: !util.ref<i128>) {
  %c1 = arith.constant 1 : index
  scf.for %row = %c1 to %n step %c1 {
    scf.if %keep {
      %x = util.load %column[%row] : <i128> -> i128
    }
  }
  return
}
