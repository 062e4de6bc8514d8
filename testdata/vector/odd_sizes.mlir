// A result of 9 to 15 bytes comes back in two registers, and must not overwrite the array before it. Try CC=tcc.
func.func @same(%v: vector<3xi32>) -> vector<3xi32> { return %v : vector<3xi32> }

func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %kept = call @same(%v) : (vector<3xi32>) -> vector<3xi32>
  %unused = call @same(%v) : (vector<3xi32>) -> vector<3xi32>
  vector.print %kept : vector<3xi32>
  return
}
