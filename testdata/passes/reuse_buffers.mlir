// irc: --passes=reuse-buffers
// omit: arith.constant|low.cast|^$
!M = memref<4096xf32>

// %c can have the space of %a.
func.func @chain(%in: !M, %out: !M) {
  %a = memref.alloc() : !M
  memref.copy %in, %a : !M to !M
  %b = memref.alloc() : !M
  memref.copy %a, %b : !M to !M
  memref.dealloc %a : !M
  %c = memref.alloc() : !M
  memref.copy %b, %c : !M to !M
  memref.dealloc %b : !M
  memref.copy %c, %out : !M to !M
  memref.dealloc %c : !M
  return
}

// Its temporary and its result both end up in its caller's workspace.
func.func private @layer(%in: !M) -> !M {
  %a = memref.alloc() : !M
  memref.copy %in, %a : !M to !M
  %b = memref.alloc() : !M
  memref.copy %a, %b : !M to !M
  memref.dealloc %a : !M
  return %b : !M
}

// The loop alternates between two slots, and the result is copied out.
func.func @steps(%in: !M, %n: index) -> !M {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = func.call @layer(%in) : (!M) -> !M
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %first) -> !M {
    %next = func.call @layer(%state) : (!M) -> !M
    memref.dealloc %state : !M
    scf.yield %next : !M
  }
  return %last : !M
}

// One buffer serves both arms.
func.func @either(%x: !M, %y: !M, %which: i1) -> !M {
  %r = scf.if %which -> !M {
    %a = memref.alloc() : !M
    memref.copy %x, %a : !M to !M
    scf.yield %a : !M
  } else {
    %b = memref.alloc() : !M
    memref.copy %y, %b : !M to !M
    scf.yield %b : !M
  }
  return %r : !M
}

func.func @dynamic(%x: memref<?xf32>, %n: index) {
  %a = memref.alloc(%n) : memref<?xf32>
  memref.copy %x, %a : memref<?xf32> to memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  return
}

// The host may free it, so it stays malloc's.
func.func private @give(!M)
func.func @given_away(%keeps: i1) {
  %a = memref.alloc() : !M
  scf.if %keeps {
    memref.dealloc %a : !M
  } else {
    func.call @give(%a) : (!M) -> ()
  }
  return
}
