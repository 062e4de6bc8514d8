// A result of 9 to 15 bytes comes back in two registers, and must not overwrite the array before it. Try CC=tcc.
func.func @same(%v: vector<9xi8>) -> vector<9xi8> { return %v : vector<9xi8> }
func.func @three(%x: i32) -> (i32, i32, i32) { return %x, %x, %x : i32, i32, i32 }

func.func @main() {
  %bytes = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]> : vector<9xi8>
  %seven = arith.constant 7 : i32
  %sum = arith.addi %bytes, %bytes : vector<9xi8>
  %unused = call @same(%bytes) : (vector<9xi8>) -> vector<9xi8>
  vector.print %sum : vector<9xi8>
  %square = arith.muli %bytes, %bytes : vector<9xi8>
  %words:3 = call @three(%seven) : (i32) -> (i32, i32, i32)
  vector.print %square : vector<9xi8>
  return
}
