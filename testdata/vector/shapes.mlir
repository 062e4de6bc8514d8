// Moving lanes, in vectors that are held as pieces (rows of 4 x i32) and in those that are arrays.
func.func @rearrange(%a: vector<2x4xi32>, %i: index) {
  %t = vector.transpose %a, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  vector.print %t : vector<4x2xi32>
  %flat = vector.shape_cast %t : vector<4x2xi32> to vector<8xi32>
  vector.print %flat : vector<8xi32>
  %row = vector.extract %a[1] : vector<4xi32> from vector<2x4xi32>
  %lane = vector.extract %row[%i] : i32 from vector<4xi32>
  %one = vector.insert %lane, %a[0, 0] : i32 into vector<2x4xi32>
  %two = vector.insert %lane, %one[0, %i] : i32 into vector<2x4xi32>
  vector.print %two : vector<2x4xi32>
  vector.print %one : vector<2x4xi32>
  %slice = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [2, 1], strides = [1, 1]}
    : vector<2x4xi32> to vector<2x1xi32>
  %wide = vector.broadcast %slice : vector<2x1xi32> to vector<1x2x4xi32>
  vector.print %wide : vector<1x2x4xi32>
  %patched = vector.insert_strided_slice %slice, %a {offsets = [0, 3], strides = [1, 1]}
    : vector<2x1xi32> into vector<2x4xi32>
  vector.print %patched : vector<2x4xi32>
  %short = vector.shuffle %row, %flat [11, 0, 4, 3] : vector<4xi32>, vector<8xi32>
  vector.print %short : vector<4xi32>
  %long = vector.shuffle %row, %flat [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 3, 2, 1, 0, 11] : vector<4xi32>, vector<8xi32>
  vector.print %long : vector<17xi32>
  %mixed = vector.interleave %row, %short : vector<4xi32> -> vector<8xi32>
  %even, %odd = vector.deinterleave %flat : vector<8xi32> -> vector<4xi32>
  vector.print %mixed : vector<8xi32>
  %e:4 = vector.to_elements %odd : vector<4xi32>
  %back = vector.from_elements %e#3, %e#2, %lane, %e#0 : vector<2x2xi32>
  vector.print %even : vector<4xi32>
  vector.print %back : vector<2x2xi32>
  return
}

// The array of %kept must survive both the insertion into a part of it and the sum, which could reuse it.
func.func @sharing(%x: i4) {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi4>
  %kept = arith.addi %a, %a : vector<2x3xi4>
  %row = vector.extract %kept[1] : vector<3xi4> from vector<2x3xi4>
  %changed = vector.insert %x, %row[0] : i4 into vector<3xi4>
  %sum = arith.addi %kept, %a : vector<2x3xi4>
  vector.print %sum : vector<2x3xi4>
  vector.print %changed : vector<3xi4>
  vector.print %row : vector<3xi4>
  return
}

func.func @bits() {
  %nibbles = arith.constant dense<[1, 2, 3, 4, 5, -1]> : vector<6xi4>
  %bytes = vector.bitcast %nibbles : vector<6xi4> to vector<3xui8>
  vector.print %bytes : vector<3xui8>
  %sixes = vector.bitcast %nibbles : vector<6xi4> to vector<4xi6>
  vector.print %sixes : vector<4xi6>
  %one = arith.constant dense<1.0> : vector<1xf32>
  %halves = vector.bitcast %one : vector<1xf32> to vector<2xbf16>
  vector.print %halves : vector<2xbf16>
  %mask = vector.constant_mask [3] : vector<8xi1>
  %packed = vector.bitcast %mask : vector<8xi1> to vector<1xi8>
  vector.print %packed : vector<1xi8>
  return
}

func.func @main() {
  %a = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
  %c2 = arith.constant 2 : index
  %x = arith.constant 7 : i4
  call @rearrange(%a, %c2) : (vector<2x4xi32>, index) -> ()
  call @sharing(%x) : (i4) -> ()
  call @bits() : () -> ()
  %steps = vector.step : vector<3xindex>
  vector.print %steps : vector<3xindex>
  %point = vector.create_mask %c2 : vector<i1>
  vector.print %point : vector<i1>
  return
}
