// A threaded interpreter: add 3, double, add 3, double, stop. An empty asm stands in the way of the optimiser.
llvm.mlir.global private constant @program() : !llvm.array<5 x ptr> {
  %add = llvm.blockaddress <function = @main, tag = <id = 0>> : !llvm.ptr
  %double = llvm.blockaddress <function = @main, tag = <id = 1>> : !llvm.ptr
  %stop = llvm.blockaddress <function = @main, tag = <id = 2>> : !llvm.ptr
  %0 = llvm.mlir.undef : !llvm.array<5 x ptr>
  %1 = llvm.insertvalue %add, %0[0] : !llvm.array<5 x ptr>
  %2 = llvm.insertvalue %double, %1[1] : !llvm.array<5 x ptr>
  %3 = llvm.insertvalue %add, %2[2] : !llvm.array<5 x ptr>
  %4 = llvm.insertvalue %double, %3[3] : !llvm.array<5 x ptr>
  %5 = llvm.insertvalue %stop, %4[4] : !llvm.array<5 x ptr>
  llvm.return %5 : !llvm.array<5 x ptr>
}

llvm.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %start = llvm.mlir.addressof @program : !llvm.ptr
  llvm.br ^dispatch(%start, %one : !llvm.ptr, i32)
^dispatch(%at: !llvm.ptr, %x: i32):
  %target = llvm.load %at : !llvm.ptr -> !llvm.ptr
  %next = llvm.getelementptr inbounds %at[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  llvm.indirectbr %target : !llvm.ptr, [^add, ^double(%x : i32), ^stop, ^stop]
^add:
  llvm.blocktag <id = 0>
  %sum = llvm.add %x, %three : i32
  llvm.br ^dispatch(%next, %sum : !llvm.ptr, i32)
^double(%y: i32):
  llvm.blocktag <id = 1>
  %same = llvm.inline_asm has_side_effects asm_dialect = att "", "=r,r,0,~{memory}" %one, %y : (i32, i32) -> i32
  %twice = llvm.add %same, %y : i32
  llvm.br ^dispatch(%next, %twice : !llvm.ptr, i32)
^stop:
  llvm.blocktag <id = 2>
  vector.print %x : i32
  llvm.return
}
