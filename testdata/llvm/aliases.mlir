// Aliases, an ifunc and a thread-local, in a nested module with a comdat. The host calls the alias by its name.
// cc: -DIRC_SINGLE_THREAD
module {
  module {
    llvm.comdat @groups { llvm.comdat_selector @twice any }
    llvm.func linkonce_odr @twice(%x: i32) -> i32 comdat(@groups::@twice) {
      %r = llvm.add %x, %x : i32
      llvm.return %r : i32
    }
    llvm.mlir.alias external @doubled : !llvm.func<i32 (i32)> {
      %0 = llvm.mlir.addressof @inner : !llvm.ptr
      llvm.return %0 : !llvm.ptr
    }
    llvm.mlir.alias private @inner : !llvm.func<i32 (i32)> {
      %0 = llvm.mlir.addressof @twice : !llvm.ptr
      llvm.return %0 : !llvm.ptr
    }
    llvm.func internal @pick() -> !llvm.ptr {
      %0 = llvm.dso_local_equivalent @twice : !llvm.ptr
      llvm.return %0 : !llvm.ptr
    }
    llvm.mlir.ifunc external @picked : !llvm.func<i32 (i32)>, !llvm.ptr @pick

    llvm.mlir.global internal thread_local @table(dense<[10, 20, 30]> : tensor<3xi32>) : !llvm.array<3 x i32>
    llvm.mlir.alias internal thread_local @second : i32 {
      %0 = llvm.mlir.addressof @table : !llvm.ptr
      %1 = llvm.getelementptr inbounds %0[1] : (!llvm.ptr) -> !llvm.ptr, i32
      llvm.return %1 : !llvm.ptr
    }

    llvm.func @run() -> i32 {
      %0 = llvm.mlir.addressof @second : !llvm.ptr
      %1 = "llvm.intr.threadlocal.address"(%0) : (!llvm.ptr) -> !llvm.ptr
      %2 = llvm.load %1 : !llvm.ptr -> i32
      %doubled = llvm.mlir.addressof @doubled : !llvm.ptr
      %3 = llvm.call %doubled(%2) ["deopt"(%2, %1 : i32, !llvm.ptr), "cold"()] : !llvm.ptr, (i32) -> i32
      %4 = llvm.call @picked(%3) : (i32) -> i32
      llvm.store %4, %1 : i32, !llvm.ptr
      llvm.return %4 : i32
    }
  }
}
