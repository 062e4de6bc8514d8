// Layouts, addresses and accesses. Nothing printed depends on the target.
!node = !llvm.struct<"node", (i8, ptr, array<2 x struct<(i16, f64)>>)>
!packed = !llvm.struct<packed (i8, i32, f64)>

llvm.func @change_copy(%p: !llvm.ptr {llvm.byval = i32}) {
  %zero = llvm.mlir.zero : i32
  llvm.store %zero, %p : i32, !llvm.ptr
  llvm.return
}

func.func @structs() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %node = llvm.alloca %one x !node : (i32) -> !llvm.ptr
  %blank = llvm.mlir.zero : !node
  %half = llvm.mlir.constant(0.5 : f64) : f64
  %linked = llvm.insertvalue %node, %blank[1] : !node
  %filled = llvm.insertvalue %half, %linked[2, 1, 1] : !node
  llvm.store %filled, %node : !node, !llvm.ptr
  %link = llvm.getelementptr inbounds %node[0, 1] : (!llvm.ptr) -> !llvm.ptr, !node
  %next = llvm.load %link : !llvm.ptr -> !llvm.ptr
  %field = llvm.getelementptr %next[0, 2, %one, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !node
  %number = llvm.load %field : !llvm.ptr -> f64
  vector.print %number : f64

  %null = llvm.mlir.zero : !llvm.ptr
  %end = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !packed
  %size = llvm.ptrtoint %end : !llvm.ptr to i64
  vector.print %size : i64
  %bytes = llvm.alloca %one x !packed : (i32) -> !llvm.ptr
  %members = llvm.mlir.constant([1 : i8, 70000 : i32, 2.5 : f64]) : !packed
  llvm.store %members, %bytes : !packed, !llvm.ptr
  %odd = llvm.getelementptr inbounds %bytes[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %unaligned = llvm.load %odd {alignment = 1 : i64} : !llvm.ptr -> i32
  vector.print %unaligned : i32
  %again = llvm.load volatile %bytes : !llvm.ptr -> !packed
  %last = llvm.extractvalue %again[2] : !packed
  vector.print %last : f64
  return
}

func.func @bytes() {
  %count = llvm.mlir.constant(32 : i64) : i64
  %p = llvm.alloca %count x i8 {alignment = 64 : i64} : (i64) -> !llvm.ptr
  %low_bits = llvm.ptrtoint %p : !llvm.ptr to i6
  vector.print %low_bits : i6
  %seven = llvm.mlir.constant(7 : i8) : i8
  "llvm.intr.memset"(%p, %seven, %count) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  // An i24 has three bytes.
  %ones = llvm.mlir.constant(-1 : i24) : i24
  llvm.store %ones, %p : i24, !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memcpy.inline"(%q, %q) <{isVolatile = false, len = 0 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  %four = llvm.mlir.constant(4 : i32) : i32
  "llvm.intr.memmove"(%q, %p, %four) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %first = llvm.load %p : !llvm.ptr -> vector<6xi8>
  vector.print %first : vector<6xi8>
  %wide = llvm.mlir.constant(-123456789012345678901234567890 : i128) : i128
  llvm.store %wide, %q {alignment = 1 : i64} : i128, !llvm.ptr
  %wide_again = llvm.load %q {alignment = 1 : i64} : !llvm.ptr -> i128
  vector.print %wide_again : i128
  llvm.store volatile %four, %p : i32, !llvm.ptr
  llvm.call @change_copy(%p) : (!llvm.ptr) -> ()
  %kept = llvm.load volatile %p : !llvm.ptr -> i32
  vector.print %kept : i32
  return
}

// Each trip gets new memory, which is released only on request.
llvm.func @stack(%n: i32) -> i32 {
  %zero = llvm.mlir.zero : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %first = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %zero, %first : i32, !llvm.ptr
  llvm.br ^loop(%one, %first : i32, !llvm.ptr)
^loop(%i: i32, %previous: !llvm.ptr):
  %own = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %i, %own : i32, !llvm.ptr
  %mark = llvm.intr.stacksave : !llvm.ptr
  %scratch = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.store %n, %scratch : i32, !llvm.ptr
  llvm.intr.stackrestore %mark : !llvm.ptr
  %old = llvm.load %previous : !llvm.ptr -> i32
  %next = llvm.add %i, %one : i32
  llvm.switch %i : i32, ^loop(%next, %own : i32, !llvm.ptr) [5: ^done, -1: ^never]
^done:
  llvm.return %old : i32
^never:
  llvm.unreachable
}

func.func @atomics() {
  %two = llvm.mlir.constant(2 : i32) : i32
  %ten = llvm.mlir.constant(10 : i32) : i32
  %p = llvm.alloca %two x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %ten, %p atomic seq_cst {alignment = 4 : i64} : i32, !llvm.ptr
  %a = llvm.atomicrmw sub %p, %two monotonic : !llvm.ptr, i32
  %b = llvm.atomicrmw udec_wrap %p, %ten monotonic : !llvm.ptr, i32
  %c = llvm.atomicrmw uinc_wrap %p, %ten monotonic : !llvm.ptr, i32
  %d = llvm.atomicrmw usub_cond %p, %ten monotonic : !llvm.ptr, i32
  %e = llvm.atomicrmw nand %p, %ten acq_rel : !llvm.ptr, i32
  %f = llvm.atomicrmw umin %p, %ten acq_rel : !llvm.ptr, i32
  llvm.fence seq_cst
  %failed = llvm.cmpxchg %p, %two, %a acq_rel monotonic : !llvm.ptr, i32
  %swapped = llvm.cmpxchg %p, %ten, %two acq_rel monotonic : !llvm.ptr, i32
  %g = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %seen = vector.from_elements %a, %b, %c, %d, %e, %f, %g : vector<7xi32>
  vector.print %seen : vector<7xi32>
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.store %null, %p atomic release {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
  %linked = llvm.cmpxchg %p, %null, %p seq_cst seq_cst : !llvm.ptr, !llvm.ptr
  %link = llvm.load %p atomic acquire {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
  %no = llvm.extractvalue %failed[1] : !llvm.struct<(i32, i1)>
  %yes = llvm.extractvalue %swapped[1] : !llvm.struct<(i32, i1)>
  %is_linked = llvm.icmp "eq" %link, %p : !llvm.ptr
  %flags = vector.from_elements %no, %yes, %is_linked : vector<3xi1>
  vector.print %flags : vector<3xi1>
  return
}

func.func @masked() {
  %four = llvm.mlir.constant(4 : i32) : i32
  %p = llvm.alloca %four x i32 : (i32) -> !llvm.ptr
  %steps = llvm.intr.stepvector : vector<4xi32>
  %others = llvm.mlir.constant(dense<[10, 20, 30, 40]> : vector<4xi32>) : vector<4xi32>
  %mask = llvm.mlir.constant(dense<[true, false, true, true]> : vector<4xi1>) : vector<4xi1>
  llvm.store %steps, %p {alignment = 4 : i64} : vector<4xi32>, !llvm.ptr
  %loaded = llvm.intr.masked.load %p, %mask, %others {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  vector.print %loaded : vector<4xi32>
  %backwards = llvm.shufflevector %steps, %steps [3, 2, 5, 4] : vector<4xi32>
  %addresses = llvm.getelementptr %p[%backwards] : (!llvm.ptr, vector<4xi32>) -> vector<4x!llvm.ptr>, i32
  llvm.intr.masked.scatter %others, %addresses, %mask {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into vector<4x!llvm.ptr>
  %expanded = "llvm.intr.masked.expandload"(%p, %mask, %steps) : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  vector.print %expanded : vector<4xi32>
  return
}

func.func @main() {
  call @structs() : () -> ()
  call @bytes() : () -> ()
  %n = arith.constant 1000 : i32
  %fourth = llvm.call @stack(%n) : (i32) -> i32
  vector.print %fourth : i32
  call @atomics() : () -> ()
  call @masked() : () -> ()
  return
}
