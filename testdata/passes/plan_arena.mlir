// irc: --arena --passes=plan-arena,symbol-dce,cse,dce
// %a and %b take turns in the workspace, and the result is made in the caller's output.
!M = memref<4096xf32>
func.func @entry(%in: !M) -> !M {
  %result = memref.alloc() : !M
  %a = memref.alloc() : !M
  memref.copy %in, %a : !M to !M
  memref.copy %a, %result : !M to !M
  memref.dealloc %a : !M
  %b = memref.alloc() : !M
  memref.copy %result, %b : !M to !M
  memref.copy %b, %in : !M to !M
  memref.dealloc %b : !M
  return %result : !M
}
