#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}

// 2^24 + 1 is 2^24 in f32, so these show the order of accumulation: the matrix product gives 2, and the others 0.
func.func @order(%a: vector<1x2xf32>, %b: vector<2x4xf32>) {
  %big = arith.constant 16777216.0 : f32
  %acc = vector.broadcast %big : f32 to vector<1x4xf32>
  %product = vector.contract #matmul %a, %b, %acc : vector<1x2xf32>, vector<2x4xf32> into vector<1x4xf32>
  %gain = arith.subf %product, %acc : vector<1x4xf32>
  vector.print %gain : vector<1x4xf32>
  %ones = vector.extract %a[0] : vector<2xf32> from vector<1x2xf32>
  %dot = vector.contract #dot %ones, %ones, %big : vector<2xf32>, vector<2xf32> into f32
  %sum = vector.reduction <add>, %ones, %big : vector<2xf32> into f32
  %both = vector.from_elements %dot, %sum : vector<2xf32>
  %start = vector.broadcast %big : f32 to vector<2xf32>
  %gains = arith.subf %both, %start : vector<2xf32>
  vector.print %gains : vector<2xf32>
  return
}

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if it is rounded once, and 0 if twice.
func.func @fused(%x: vector<4xf32>) {
  %c = arith.constant dense<-1.00048828125> : vector<4xf32>
  %once = vector.fma %x, %x, %c : vector<4xf32>
  vector.print %once : vector<4xf32>
  %lane = vector.extract %x[0] : f32 from vector<4xf32>
  %axpy = vector.outerproduct %x, %lane, %c : vector<4xf32>, f32
  vector.print %axpy : vector<4xf32>
  %square = arith.mulf %x, %x : vector<4xf32>
  %twice = arith.addf %square, %c : vector<4xf32>
  vector.print %twice : vector<4xf32>
  return
}

func.func @integers(%a: vector<2x8xi16>, %n: index) {
  %square = arith.muli %a, %a : vector<2x8xi16>
  vector.print %square : vector<2x8xi16>
  %low, %high = arith.mului_extended %a, %a : vector<2x8xi16>
  vector.print %high : vector<2x8xi16>
  %zeros = arith.constant dense<0> : vector<2xi16>
  %largest = vector.multi_reduction <maxui>, %a, %zeros [1] : vector<2x8xi16> to vector<2xi16>
  vector.print %largest : vector<2xi16>
  %sums, %last = vector.scan <add>, %a, %largest {inclusive = false, reduction_dim = 1 : i64}
    : vector<2x8xi16>, vector<2xi16>
  vector.print %sums : vector<2x8xi16>
  vector.print %last : vector<2xi16>
  %row = vector.extract %a[1] : vector<8xi16> from vector<2x8xi16>
  %mask = vector.create_mask %n : vector<8xi1>
  %product = vector.mask %mask { vector.reduction <mul>, %row : vector<8xi16> into i16 } : vector<8xi1> -> i16
  vector.print %product : i16
  %zero = arith.constant 0 : i16
  %dot = vector.mask %mask {
    vector.contract #dot %row, %row, %zero : vector<8xi16>, vector<8xi16> into i16
  } : vector<8xi1> -> i16
  vector.print %dot : i16
  return
}

func.func @main() {
  %a = arith.constant dense<1.0> : vector<1x2xf32>
  %b = arith.constant dense<1.0> : vector<2x4xf32>
  call @order(%a, %b) : (vector<1x2xf32>, vector<2x4xf32>) -> ()
  %x = arith.constant dense<1.000244140625> : vector<4xf32>
  call @fused(%x) : (vector<4xf32>) -> ()
  %n = arith.constant 3 : index
  %shorts = arith.constant dense<[[-1, 256, 300, 0, 1, 2, 3, 4], [2, 3, 4, 5, 6, 7, 8, 9]]> : vector<2x8xi16>
  call @integers(%shorts, %n) : (vector<2x8xi16>, index) -> ()
  %halves = arith.constant dense<[4.0, 0.25, 9.0]> : vector<3xf16>
  %roots = math.rsqrt %halves : vector<3xf16>
  vector.print %roots : vector<3xf16>
  return
}
