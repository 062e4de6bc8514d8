// Structs and addresses are static data: the host reads them before any call, and the module finds what C laid out.
!node = !llvm.struct<(i8, ptr, f64)>
!packed = !llvm.struct<packed (i8, i64, ptr)>
!odd = !llvm.struct<(i8, array<0 x i32>, i8, vector<3xf32>, i128, array<1000 x i16>, array<0 x vector<8xi32>>)>

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%lld\0A\00")
llvm.func internal @show(%x: i64) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %0 = llvm.call @printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  llvm.return
}

llvm.mlir.global constant @head() : !node {
  %tag = llvm.mlir.constant(7 : i8) : i8
  %next = llvm.mlir.addressof @ring : !llvm.ptr
  %weight = llvm.mlir.constant(0.5 : f64) : f64
  %0 = llvm.mlir.undef : !node
  %1 = llvm.insertvalue %tag, %0[0] : !node
  %2 = llvm.insertvalue %next, %1[1] : !node
  %3 = llvm.insertvalue %weight, %2[2] : !node
  llvm.return %3 : !node
}

llvm.mlir.global internal @ring() {alignment = 512 : i64} : !llvm.array<3 x !node> {
  %self = llvm.mlir.addressof @ring : !llvm.ptr
  %last = llvm.getelementptr %self[2] : (!llvm.ptr) -> !llvm.ptr, !node
  %nan = llvm.mlir.constant(0x7FF8000000000123 : f64) : f64
  %tag = llvm.mlir.constant(-9 : i8) : i8
  %0 = llvm.mlir.zero : !llvm.array<3 x !node>
  %1 = llvm.insertvalue %tag, %0[2, 0] : !llvm.array<3 x !node>
  %2 = llvm.insertvalue %last, %1[0, 1] : !llvm.array<3 x !node>
  %3 = llvm.insertvalue %nan, %2[1, 2] : !llvm.array<3 x !node>
  llvm.return %3 : !llvm.array<3 x !node>
}

llvm.mlir.global internal constant @packed() : !packed {
  %number = llvm.mlir.constant(1234567890123 : i64) : i64
  %function = llvm.mlir.addressof @show : !llvm.ptr
  %0 = llvm.mlir.zero : !packed
  %1 = llvm.insertvalue %number, %0[1] : !packed
  %2 = llvm.insertvalue %function, %1[2] : !packed
  llvm.return %2 : !packed
}

llvm.mlir.global internal @odd() : !odd {
  %byte = llvm.mlir.constant(3 : i8) : i8
  %lanes = llvm.mlir.constant(dense<[1.0, 2.0, 4.0]> : vector<3xf32>) : vector<3xf32>
  %wide = llvm.mlir.constant(5 : i128) : i128
  %sixes = llvm.mlir.constant(dense<6> : tensor<1000xi16>) : !llvm.array<1000 x i16>
  %eight = llvm.mlir.constant(8 : i16) : i16
  %0 = llvm.mlir.undef : !odd
  %1 = llvm.insertvalue %byte, %0[2] : !odd
  %2 = llvm.insertvalue %lanes, %1[3] : !odd
  %3 = llvm.insertvalue %wide, %2[4] : !odd
  %4 = llvm.insertvalue %sixes, %3[5] : !odd
  %5 = llvm.insertvalue %eight, %4[5, 1] : !odd
  llvm.return %5 : !odd
}

llvm.mlir.global constant @names() : !llvm.array<2 x ptr> {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %letters = llvm.getelementptr %format[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %0 = llvm.mlir.zero : !llvm.array<2 x ptr>
  %1 = llvm.insertvalue %letters, %0[1] : !llvm.array<2 x ptr>
  llvm.return %1 : !llvm.array<2 x ptr>
}

llvm.func @show_all() {
  %packed = llvm.mlir.addressof @packed : !llvm.ptr
  %whole = llvm.load %packed : !llvm.ptr -> !packed
  %number = llvm.extractvalue %whole[1] : !packed
  %show = llvm.extractvalue %whole[2] : !packed
  llvm.call %show(%number) : !llvm.ptr, (i64) -> ()

  %odd = llvm.mlir.addressof @odd : !llvm.ptr
  %all = llvm.load %odd : !llvm.ptr -> !llvm.struct<(i32, i8, vector<3xf32>, i128, array<3 x i16>)>
  %byte = llvm.extractvalue %all[1] : !llvm.struct<(i32, i8, vector<3xf32>, i128, array<3 x i16>)>
  %lanes = llvm.extractvalue %all[2] : !llvm.struct<(i32, i8, vector<3xf32>, i128, array<3 x i16>)>
  %wide = llvm.extractvalue %all[3] : !llvm.struct<(i32, i8, vector<3xf32>, i128, array<3 x i16>)>
  %eight = llvm.extractvalue %all[4, 1] : !llvm.struct<(i32, i8, vector<3xf32>, i128, array<3 x i16>)>
  %six = llvm.extractvalue %all[4, 2] : !llvm.struct<(i32, i8, vector<3xf32>, i128, array<3 x i16>)>
  %four = vector.extract %lanes[2] : f32 from vector<3xf32>
  %0 = llvm.sext %byte : i8 to i64
  llvm.call @show(%0) : (i64) -> ()
  %1 = llvm.fptosi %four : f32 to i64
  llvm.call @show(%1) : (i64) -> ()
  %2 = llvm.trunc %wide : i128 to i64
  llvm.call @show(%2) : (i64) -> ()
  %3 = llvm.sext %six : i16 to i64
  llvm.call @show(%3) : (i64) -> ()
  %4 = llvm.sext %eight : i16 to i64
  llvm.call @show(%4) : (i64) -> ()
  llvm.return
}
