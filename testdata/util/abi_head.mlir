// irc: --util-abi=head
// The second hash is swapped, and a long string has a class.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c13 = arith.constant 13 : index
  %length = arith.constant 13 : i32
  %combined = util.hash_combine %c1, %c2
  vector.print %combined : index

  %constant = util.varlen32_create_const "abcdefghijklm"
  %hash = util.hash_varlen %constant
  vector.print %hash : index

  %text = util.alloca(%c13) : <i8>
  %c0 = arith.constant 0 : index
  %a = arith.constant 97 : i8
  scf.for %i = %c0 to %c13 step %c1 {
    %step = arith.index_cast %i : index to i8
    %letter = arith.addi %a, %step : i8
    util.store %letter : i8, %text[%i] : <i8>
  }
  %borrowed = util.varlen32_create %text, %length
  %same_hash = util.hash_varlen %borrowed
  vector.print %same_hash : index

  // The high word is the address times the first number, plus the second.
  %words = util.alloca(%c2) : <index>
  util.store %text : !util.ref<i8>, %words[] : <index>
  %address = util.load %words[] : <index> -> index
  util.store %borrowed : !util.varlen32, %words[] : <index>
  %high = util.load %words[%c1] : <index> -> index
  %scale = arith.divui %high, %address : index
  %class = arith.remui %high, %address : index
  vector.print %scale : index
  vector.print %class : index
  return
}
