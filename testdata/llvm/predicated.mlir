// The predicated intrinsics. Only the first and the third element are active, and the others are printed as zeros.
!I = vector<4xi32>
!F = vector<4xf32>
!M = vector<4xi1>

func.func private @show(%v: !I) {
  %zeros = arith.constant dense<0> : !I
  %active = arith.constant dense<[true, false, true, false]> : !M
  %shown = arith.select %active, %v, %zeros : !M, !I
  vector.print %shown : !I
  return
}

func.func private @show_floats(%v: !F) {
  %first = vector.extract %v[0] : f32 from !F
  vector.print %first : f32
  return
}

func.func private @compute(%m: !M, %n: i32) {
  %a = arith.constant dense<[-17, 1, 6, 2]> : !I
  %b = arith.constant dense<[3, 0, 5, 0]> : !I
  %add = "llvm.intr.vp.add"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%add) : (!I) -> ()
  %sub = "llvm.intr.vp.sub"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%sub) : (!I) -> ()
  %mul = "llvm.intr.vp.mul"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%mul) : (!I) -> ()
  %and = "llvm.intr.vp.and"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%and) : (!I) -> ()
  %or = "llvm.intr.vp.or"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%or) : (!I) -> ()
  %xor = "llvm.intr.vp.xor"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%xor) : (!I) -> ()
  %shl = "llvm.intr.vp.shl"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%shl) : (!I) -> ()
  %lshr = "llvm.intr.vp.lshr"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%lshr) : (!I) -> ()
  %ashr = "llvm.intr.vp.ashr"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%ashr) : (!I) -> ()
  %smax = "llvm.intr.vp.smax"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%smax) : (!I) -> ()
  %smin = "llvm.intr.vp.smin"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%smin) : (!I) -> ()
  %umax = "llvm.intr.vp.umax"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%umax) : (!I) -> ()
  %umin = "llvm.intr.vp.umin"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%umin) : (!I) -> ()
  %sdiv = "llvm.intr.vp.sdiv"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%sdiv) : (!I) -> ()
  %udiv = "llvm.intr.vp.udiv"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%udiv) : (!I) -> ()
  %srem = "llvm.intr.vp.srem"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%srem) : (!I) -> ()
  %urem = "llvm.intr.vp.urem"(%a, %b, %m, %n) : (!I, !I, !M, i32) -> !I
  call @show(%urem) : (!I) -> ()
  %select = "llvm.intr.vp.select"(%m, %a, %b, %n) : (!M, !I, !I, i32) -> !I
  call @show(%select) : (!I) -> ()
  %merge = "llvm.intr.vp.merge"(%m, %a, %b, %n) : (!M, !I, !I, i32) -> !I
  vector.print %merge : !I
  %trunc = "llvm.intr.vp.trunc"(%a, %m, %n) : (!I, !M, i32) -> vector<4xi8>
  %zext = "llvm.intr.vp.zext"(%trunc, %m, %n) : (vector<4xi8>, !M, i32) -> !I
  call @show(%zext) : (!I) -> ()
  %sext = "llvm.intr.vp.sext"(%trunc, %m, %n) : (vector<4xi8>, !M, i32) -> !I
  call @show(%sext) : (!I) -> ()
  %inttoptr = "llvm.intr.vp.inttoptr"(%b, %m, %n) : (!I, !M, i32) -> vector<4x!llvm.ptr>
  %ptrtoint = "llvm.intr.vp.ptrtoint"(%inttoptr, %m, %n) : (vector<4x!llvm.ptr>, !M, i32) -> !I
  call @show(%ptrtoint) : (!I) -> ()

  %sitofp = "llvm.intr.vp.sitofp"(%a, %m, %n) : (!I, !M, i32) -> !F
  call @show_floats(%sitofp) : (!F) -> ()
  %uitofp = "llvm.intr.vp.uitofp"(%b, %m, %n) : (!I, !M, i32) -> !F
  call @show_floats(%uitofp) : (!F) -> ()
  %fadd = "llvm.intr.vp.fadd"(%sitofp, %uitofp, %m, %n) : (!F, !F, !M, i32) -> !F
  call @show_floats(%fadd) : (!F) -> ()
  %fsub = "llvm.intr.vp.fsub"(%sitofp, %uitofp, %m, %n) : (!F, !F, !M, i32) -> !F
  call @show_floats(%fsub) : (!F) -> ()
  %fmul = "llvm.intr.vp.fmul"(%sitofp, %uitofp, %m, %n) : (!F, !F, !M, i32) -> !F
  call @show_floats(%fmul) : (!F) -> ()
  %fdiv = "llvm.intr.vp.fdiv"(%sitofp, %uitofp, %m, %n) : (!F, !F, !M, i32) -> !F
  call @show_floats(%fdiv) : (!F) -> ()
  %frem = "llvm.intr.vp.frem"(%sitofp, %uitofp, %m, %n) : (!F, !F, !M, i32) -> !F
  call @show_floats(%frem) : (!F) -> ()
  %fneg = "llvm.intr.vp.fneg"(%sitofp, %m, %n) : (!F, !M, i32) -> !F
  call @show_floats(%fneg) : (!F) -> ()
  %fma = "llvm.intr.vp.fma"(%sitofp, %uitofp, %uitofp, %m, %n) : (!F, !F, !F, !M, i32) -> !F
  call @show_floats(%fma) : (!F) -> ()
  %fmuladd = "llvm.intr.vp.fmuladd"(%sitofp, %uitofp, %uitofp, %m, %n) : (!F, !F, !F, !M, i32) -> !F
  call @show_floats(%fmuladd) : (!F) -> ()
  %fpext = "llvm.intr.vp.fpext"(%fdiv, %m, %n) : (!F, !M, i32) -> vector<4xf64>
  %fptrunc = "llvm.intr.vp.fptrunc"(%fpext, %m, %n) : (vector<4xf64>, !M, i32) -> !F
  call @show_floats(%fptrunc) : (!F) -> ()
  %fptosi = "llvm.intr.vp.fptosi"(%fdiv, %m, %n) : (!F, !M, i32) -> !I
  call @show(%fptosi) : (!I) -> ()
  %fptoui = "llvm.intr.vp.fptoui"(%uitofp, %m, %n) : (!F, !M, i32) -> !I
  call @show(%fptoui) : (!I) -> ()
  %sum = "llvm.intr.vp.reduce.add"(%n, %a, %m, %n) : (i32, !I, !M, i32) -> i32
  vector.print %sum : i32
  return
}

func.func private @access(%m: !M, %n: i32) {
  %one = arith.constant 1 : i32
  %back = arith.constant -8 : i32
  %memory = llvm.alloca %one x vector<8xi32> : (i32) -> !llvm.ptr
  %numbers = arith.constant dense<[10, 11, 12, 13, 14, 15, 16, 17]> : vector<8xi32>
  llvm.store %numbers, %memory : vector<8xi32>, !llvm.ptr
  %last = llvm.getelementptr %memory[7] : (!llvm.ptr) -> !llvm.ptr, i32
  %near = "llvm.intr.vp.load"(%memory, %m, %n) : (!llvm.ptr, !M, i32) -> !I
  %far = "llvm.intr.experimental.vp.strided.load"(%last, %back, %m, %n) : (!llvm.ptr, i32, !M, i32) -> !I
  "llvm.intr.vp.store"(%far, %memory, %m, %n) : (!I, !llvm.ptr, !M, i32) -> ()
  "llvm.intr.experimental.vp.strided.store"(%near, %last, %back, %m, %n) : (!I, !llvm.ptr, i32, !M, i32) -> ()
  %all = llvm.load %memory : !llvm.ptr -> vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}

func.func @main() {
  %m = arith.constant dense<[true, false, true, true]> : !M
  %n = arith.constant 3 : i32
  call @compute(%m, %n) : (!M, i32) -> ()
  call @access(%m, %n) : (!M, i32) -> ()
  return
}
