// Buffers that their own block frees, unless a branch or a callee frees them first and ends the program.
!Row = memref<1000xi32>
memref.global @stops : memref<i1> = dense<true>
func.func private @exit(i32)

func.func private @give_up(%row: !Row) attributes {no_inline} {
  %status = arith.constant 0 : i32
  memref.dealloc %row : !Row
  vector.print str "freed\n"
  func.call @exit(%status) : (i32) -> ()
  return
}

func.func @main() {
  %three = arith.constant 3 : i32
  %at = arith.constant 5 : index
  %a = memref.alloc() : !Row
  %b = memref.alloc() : !Row
  %c = memref.alloc() : !Row
  linalg.fill ins(%three : i32) outs(%a : !Row)
  linalg.add ins(%a, %a : !Row, !Row) outs(%b : !Row)
  linalg.add ins(%a, %b : !Row, !Row) outs(%c : !Row)
  %sum = memref.load %c[%at] : !Row
  vector.print %sum : i32

  %flag = memref.get_global @stops : memref<i1>
  %stops = memref.load %flag[] : memref<i1>
  scf.if %stops {
    memref.dealloc %a : !Row
    memref.dealloc %b : !Row
    func.call @give_up(%c) : (!Row) -> ()
  }
  memref.dealloc %a : !Row
  memref.dealloc %b : !Row
  memref.dealloc %c : !Row
  return
}
