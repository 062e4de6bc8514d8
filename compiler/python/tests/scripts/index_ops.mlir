module {
  func.func @chain(%arg0: index) -> (i1, i1, i1, i1) {
    %idx42 = index.constant 42
    %0 = index.add %arg0, %idx42
    %1 = index.and %arg0, %0
    %2 = index.ceildivs %arg0, %1
    %3 = index.ceildivu %arg0, %2
    %4 = index.divs %arg0, %3
    %5 = index.divu %arg0, %4
    %6 = index.floordivs %arg0, %5
    %7 = index.maxs %arg0, %6
    %8 = index.maxu %arg0, %7
    %9 = index.mins %arg0, %8
    %10 = index.minu %arg0, %9
    %11 = index.mul %arg0, %10
    %12 = index.or %arg0, %11
    %13 = index.rems %arg0, %12
    %14 = index.remu %arg0, %13
    %15 = index.shl %arg0, %14
    %16 = index.shrs %arg0, %15
    %17 = index.shru %arg0, %16
    %18 = index.sub %arg0, %17
    %19 = index.xor %arg0, %18
    %20 = index.add %19, %arg0
    %21 = index.and %20, %arg0
    %22 = index.ceildivs %21, %arg0
    %23 = index.ceildivu %22, %arg0
    %24 = index.divs %23, %arg0
    %25 = index.divu %24, %arg0
    %26 = index.floordivs %25, %arg0
    %27 = index.maxs %26, %arg0
    %28 = index.maxu %27, %arg0
    %29 = index.mins %28, %arg0
    %30 = index.minu %29, %arg0
    %31 = index.mul %30, %arg0
    %32 = index.or %31, %arg0
    %33 = index.rems %32, %arg0
    %34 = index.remu %33, %arg0
    %35 = index.shl %34, %arg0
    %36 = index.shrs %35, %arg0
    %37 = index.shru %36, %arg0
    %38 = index.sub %37, %arg0
    %39 = index.xor %38, %arg0
    %40 = index.casts %39 : index to i32
    %41 = index.castu %40 : i32 to index
    %42 = index.sizeof
    %43 = index.cmp slt(%41, %42)
    %idx-1 = index.constant -1
    %44 = index.cmp ugt(%41, %idx-1)
    %true = index.bool.constant true
    %false = index.bool.constant false
    return %43, %44, %true, %false : i1, i1, i1, i1
  }
}
