// A byval struct crosses the module's edge as C passes it: to the host, from it, and through a pointer.
!box = !llvm.struct<(i32, array<3 x f64>)>
llvm.func @host_weigh(!llvm.struct<(i32, i32)>, !llvm.ptr {llvm.byval = !box}) -> f64

llvm.func @weigh(%box: !llvm.ptr {llvm.byval = !box}, %other: !llvm.ptr) -> f64 {
  %seven = llvm.mlir.constant(7 : i32) : i32
  llvm.store %seven, %box : i32, !llvm.ptr
  %pair = llvm.mlir.constant([1 : i32, 2 : i32]) : !llvm.struct<(i32, i32)>
  %a = llvm.call @host_weigh(%pair, %box) : (!llvm.struct<(i32, i32)>, !llvm.ptr) -> f64
  %b = llvm.call %other(%pair, %box) : !llvm.ptr, (!llvm.struct<(i32, i32)>, !llvm.ptr {llvm.byval = !box}) -> f64
  %sum = llvm.fadd %a, %b : f64
  llvm.return %sum : f64
}
