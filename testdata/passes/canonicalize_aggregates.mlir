// irc: --passes=canonicalize
func.func @complex_parts(%x: f32, %y: f32, %z: complex<f32>) -> (f32, complex<f32>) {
  %made = complex.create %x, %y : complex<f32>
  %second = complex.im %made : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %same = complex.create %re, %im : complex<f32>
  return %second, %same : f32, complex<f32>
}

func.func @vectors(%v: vector<4xf32>, %x: f32) -> (vector<4xf32>, f32) {
  %broadcast = vector.broadcast %v : vector<4xf32> to vector<4xf32>
  %cast = vector.shape_cast %broadcast : vector<4xf32> to vector<4xf32>
  %splat = vector.broadcast %x : f32 to vector<2xf32>
  %lane = vector.extract %splat[1] : f32 from vector<2xf32>
  return %cast, %lane : vector<4xf32>, f32
}

func.func @tuples(%x: i32, %y: i64) -> (i64, i32) {
  %pair = util.pack %x, %y : i32, i64 -> tuple<i32, i64>
  %second = util.get_tuple %pair[1] : (tuple<i32, i64>) -> i64
  %parts:2 = util.unpack %pair : tuple<i32, i64> -> i32, i64
  return %second, %parts#0 : i64, i32
}

!Pair = tuple<i32, i64>
func.func @only_members_are_accessed(%c: i1, %ref: !util.ref<!Pair>, %nested: !util.ref<tuple<!Pair>>) -> i32 {
  %loaded = util.load %ref[] : <!Pair> -> !Pair
  %undefined = util.undef : !Pair
  %chosen = arith.select %c, %loaded, %undefined : !Pair
  %first = util.get_tuple %chosen[0] : (!Pair) -> i32
  util.storeelement %loaded : !Pair, %nested[0] : <tuple<!Pair>>
  util.store %undefined : !Pair, %ref[] : <!Pair>
  return %first : i32
}

func.func @pointers(%p: !low.ptr<f32>, %step: index) -> !low.ptr<f32> {
  %c0 = arith.constant 0 : index
  %first = low.element %p[%c0 * %step] : !low.ptr<f32>
  %bytes = low.cast %first : !low.ptr<f32> to !low.ptr<i8>
  %back = low.cast %bytes : !low.ptr<i8> to !low.ptr<f32>
  return %back : !low.ptr<f32>
}
