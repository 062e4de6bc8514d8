// irc: --passes=reuse-buffers
// %c can have the space of %a.
!M = memref<4096xf32>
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
