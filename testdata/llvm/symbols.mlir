// Globals, constructors, calls of every kind, and C's library.
// cc: -std=gnu11
!entry = !llvm.struct<(ptr, i8, ptr, array<100000 x i32>)>

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @strdup(!llvm.ptr) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @memcpy(!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
llvm.func @qsort(!llvm.ptr, i64, i64, !llvm.ptr)

llvm.mlir.global private constant @format("%d %lld %g\0A\00")
llvm.mlir.global private unnamed_addr constant @".str"("hello\00")
llvm.mlir.global internal @counter() : i32
llvm.mlir.global constant @numbers(dense<[[3, 1], [4, 2]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
llvm.mlir.global internal constant @pair() : !llvm.array<2 x f64> {
  %zeros = llvm.mlir.zero : !llvm.array<2 x f64>
  %half = llvm.mlir.constant(0.5 : f64) : f64
  %pair = llvm.insertvalue %half, %zeros[1] : !llvm.array<2 x f64>
  llvm.return %pair : !llvm.array<2 x f64>
}
llvm.mlir.global internal constant @entry() : !entry {
  %string = llvm.mlir.addressof @".str" : !llvm.ptr
  %tail = llvm.getelementptr %string[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %function = llvm.mlir.addressof @compare : !llvm.ptr
  %zeros = llvm.mlir.zero : !llvm.array<100000 x i32>
  %0 = llvm.mlir.undef : !entry
  %1 = llvm.insertvalue %tail, %0[0] : !entry
  %2 = llvm.insertvalue %function, %1[2] : !entry
  %3 = llvm.insertvalue %zeros, %2[3] : !entry
  llvm.return %3 : !entry
}

llvm.func internal @compare(%a: !llvm.ptr, %b: !llvm.ptr) -> i32 {
  %x = llvm.load %a : !llvm.ptr -> i32
  %y = llvm.load %b : !llvm.ptr -> i32
  %order = llvm.intr.scmp(%x, %y) : (i32, i32) -> i32
  llvm.return %order : i32
}

llvm.func internal @append_digit(%digit: i32, ...) {
  %p = llvm.mlir.addressof @counter : !llvm.ptr
  %old = llvm.load %p : !llvm.ptr -> i32
  %ten = llvm.mlir.constant(10 : i32) : i32
  %shifted = llvm.mul %old, %ten : i32
  %new = llvm.add %shifted, %digit : i32
  llvm.store %new, %p : i32, !llvm.ptr
  llvm.return
}
llvm.func @early() {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.call @append_digit(%one, %one) vararg(!llvm.func<void (i32, ...)>) : (i32, i32) -> ()
  llvm.return
}
llvm.func internal @late() {
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.call @append_digit(%two) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
  llvm.return
}
llvm.mlir.global_ctors ctors = [@late, @early], priorities = [9 : i32, 3 : i32], data = [#llvm.zero, #llvm.zero]

llvm.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %counter = llvm.mlir.addressof @counter : !llvm.ptr
  %digits = llvm.load %counter : !llvm.ptr -> i32
  %minus = llvm.mlir.constant(-5 : i64) : i64
  %pair = llvm.mlir.addressof @pair : !llvm.ptr
  %second = llvm.getelementptr inbounds %pair[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x f64>
  %half = llvm.load %second : !llvm.ptr -> f64
  %0 = llvm.call @printf(%format, %digits, %minus, %half) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i64, f64) -> i32

  %entry = llvm.mlir.addressof @entry : !llvm.ptr
  %head = llvm.load %entry : !llvm.ptr -> !llvm.struct<(ptr, i8, ptr)>
  %text = llvm.extractvalue %head[0] : !llvm.struct<(ptr, i8, ptr)>
  %compare = llvm.extractvalue %head[2] : !llvm.struct<(ptr, i8, ptr)>
  %own = llvm.call @strdup(%text) : (!llvm.ptr) -> !llvm.ptr
  %1 = llvm.call @puts(%own) : (!llvm.ptr) -> i32
  llvm.call @free(%own) : (!llvm.ptr) -> ()

  %four = llvm.mlir.constant(4 : index) : i64
  %size = llvm.mul %four, %four : i64
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
  %copy = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %2 = llvm.call @memcpy(%copy, %numbers, %size) : (!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
  llvm.call @qsort(%copy, %four, %four, %compare) : (!llvm.ptr, i64, i64, !llvm.ptr) -> ()
  %order = llvm.call %compare(%copy, %numbers) : !llvm.ptr, (!llvm.ptr, !llvm.ptr) -> i32
  %least = llvm.load %copy : !llvm.ptr -> i32
  %wide = llvm.sext %least : i32 to i64
  %printf = llvm.mlir.addressof @printf : !llvm.ptr
  %3 = llvm.call %printf(%format, %order, %wide, %half) vararg(!llvm.func<i32 (ptr, ...)>) : !llvm.ptr, (!llvm.ptr, i32, i64, f64) -> i32
  llvm.call @free(%copy) : (!llvm.ptr) -> ()
  llvm.return
}
