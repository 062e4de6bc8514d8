// The C library's streams and errno, a loose declaration, div in two spellings, and main's arguments.
llvm.mlir.global external @stdout() : !llvm.ptr
llvm.mlir.global external @errno() : i32
llvm.mlir.global private constant @line("through the stream\0A\00")
llvm.mlir.global private constant @format("%d %d\0A\00")
llvm.mlir.global private constant @huge("99999999999999999999999\00")
llvm.mlir.global internal @log() : !llvm.ptr {
  %0 = llvm.mlir.addressof @stdout : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @fputs(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @printf(...) -> i32
llvm.func @strtol(...) -> i64
llvm.func @div(i32, i32) -> !llvm.struct<(i32, i32)>
llvm.func @lldiv(!llvm.ptr {llvm.sret = !llvm.struct<(i64, i64)>}, i64, i64)

llvm.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 {
  %zero = arith.constant 0 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %end = llvm.getelementptr %argv[%argc] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
  %last = llvm.load %end : !llvm.ptr -> !llvm.ptr
  %is_ended = llvm.icmp "eq" %last, %null : !llvm.ptr
  vector.print %argc : i32
  vector.print %is_ended : i1

  %log = llvm.mlir.addressof @log : !llvm.ptr
  %slot = llvm.load %log : !llvm.ptr -> !llvm.ptr
  %stream = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %line = llvm.mlir.addressof @line : !llvm.ptr
  %0 = llvm.call @fputs(%line, %stream) : (!llvm.ptr, !llvm.ptr) -> i32

  %errno = llvm.mlir.addressof @errno : !llvm.ptr
  llvm.store %zero, %errno : i32, !llvm.ptr
  %huge = llvm.mlir.addressof @huge : !llvm.ptr
  %1 = llvm.call @strtol(%huge, %null, %zero) vararg(!llvm.func<i64 (...)>) : (!llvm.ptr, !llvm.ptr, i32) -> i64
  %code = llvm.load %errno : !llvm.ptr -> i32
  %has_failed = llvm.icmp "ne" %code, %zero : i32
  vector.print %has_failed : i1

  %a = arith.constant -17 : i32
  %b = arith.constant 5 : i32
  %pair = llvm.call @div(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i32)>
  %q = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i32)>
  %r = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i32)>
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %2 = llvm.call @printf(%format, %q, %r) vararg(!llvm.func<i32 (...)>) : (!llvm.ptr, i32, i32) -> i32

  %c = arith.constant 170 : i64
  %d = arith.constant 7 : i64
  %room = llvm.alloca %argc x !llvm.struct<(i64, i64)> : (i32) -> !llvm.ptr
  llvm.call @lldiv(%room, %c, %d) : (!llvm.ptr, i64, i64) -> ()
  %both = llvm.load %room {alignment = 4 : i64} : !llvm.ptr -> vector<2xi64>
  vector.print %both : vector<2xi64>
  llvm.return %zero : i32
}
