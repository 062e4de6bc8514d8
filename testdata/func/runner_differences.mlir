// The host's IRC_WRITE gets what would go to standard error, so the list of differences shows.
// cc: -DIRC_WRITE=write_out
func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64 attributes {llvm.emit_c_interface}

memref.global "private" constant @actual : memref<12xf32> = dense<[1., 2., 3.5, 4., 5., 6., 7., 8., 9., 10., 11., 12.]>
memref.global "private" constant @expected : memref<12xf32> = dense<2.>

func.func @compare() {
  %actual = memref.get_global @actual : memref<12xf32>
  %expected = memref.get_global @expected : memref<12xf32>
  %a = memref.cast %actual : memref<12xf32> to memref<*xf32>
  %b = memref.cast %expected : memref<12xf32> to memref<*xf32>
  %count = call @verifyMemRefF32(%a, %b) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %count : i64
  return
}
