// The host's definitions replace weak ones, and a weak reference to nothing is null.
// not on pcc mingw macos: it has no weak references
llvm.mlir.global weak constant @replaced_number(1 : i32) : i32
llvm.mlir.global weak @kept_number(20 : i32) : i32
llvm.mlir.global extern_weak @absent_number() : i32
llvm.mlir.global extern_weak @present_number() : i32
llvm.func extern_weak @absent_function()

llvm.mlir.global constant @hooks() : !llvm.array<2 x ptr> {
  %function = llvm.mlir.addressof @absent_function : !llvm.ptr
  %number = llvm.mlir.addressof @present_number : !llvm.ptr
  %0 = llvm.mlir.undef : !llvm.array<2 x ptr>
  %1 = llvm.insertvalue %function, %0[0] : !llvm.array<2 x ptr>
  %2 = llvm.insertvalue %number, %1[1] : !llvm.array<2 x ptr>
  llvm.return %2 : !llvm.array<2 x ptr>
}

llvm.func weak @replaced_function() -> i32 {
  %0 = llvm.mlir.constant(100 : i32) : i32
  llvm.return %0 : i32
}

llvm.func linkonce @kept_function() -> i32 {
  %0 = llvm.mlir.constant(4000 : i32) : i32
  llvm.return %0 : i32
}

llvm.func @sum() -> i32 {
  %replaced = llvm.mlir.addressof @replaced_number : !llvm.ptr
  %kept = llvm.mlir.addressof @kept_number : !llvm.ptr
  %0 = llvm.load %replaced : !llvm.ptr -> i32
  %1 = llvm.load %kept : !llvm.ptr -> i32
  %2 = llvm.call @replaced_function() : () -> i32
  %3 = llvm.call @kept_function() : () -> i32
  %numbers = llvm.add %0, %1 : i32
  %functions = llvm.add %2, %3 : i32
  %sum = llvm.add %numbers, %functions : i32
  llvm.return %sum : i32
}

llvm.func @both_are_null() -> i1 {
  %null = llvm.mlir.zero : !llvm.ptr
  %number = llvm.mlir.addressof @absent_number : !llvm.ptr
  %function = llvm.mlir.addressof @absent_function : !llvm.ptr
  %0 = llvm.icmp "eq" %number, %null : !llvm.ptr
  %1 = llvm.icmp "eq" %function, %null : !llvm.ptr
  %both = llvm.and %0, %1 : i1
  llvm.return %both : i1
}
