// Every op of the complex dialect.

func.func @show(%z: complex<f64>, %w: complex<f64>) attributes {no_inline} {
  %n = arith.constant 2 : index
  %neg = complex.neg %z : complex<f64>
  func.call @print(%neg) : (complex<f64>) -> ()
  %conj = complex.conj %z : complex<f64>
  func.call @print(%conj) : (complex<f64>) -> ()
  %sign = complex.sign %z : complex<f64>
  func.call @print(%sign) : (complex<f64>) -> ()
  %sqrt = complex.sqrt %z : complex<f64>
  func.call @print(%sqrt) : (complex<f64>) -> ()
  %rsqrt = complex.rsqrt %z : complex<f64>
  func.call @print(%rsqrt) : (complex<f64>) -> ()
  %exp = complex.exp %z : complex<f64>
  func.call @print(%exp) : (complex<f64>) -> ()
  %expm1 = complex.expm1 %z : complex<f64>
  func.call @print(%expm1) : (complex<f64>) -> ()
  %log = complex.log %z : complex<f64>
  func.call @print(%log) : (complex<f64>) -> ()
  %log1p = complex.log1p %z : complex<f64>
  func.call @print(%log1p) : (complex<f64>) -> ()
  %sin = complex.sin %z : complex<f64>
  func.call @print(%sin) : (complex<f64>) -> ()
  %cos = complex.cos %z : complex<f64>
  func.call @print(%cos) : (complex<f64>) -> ()
  %tan = complex.tan %z : complex<f64>
  func.call @print(%tan) : (complex<f64>) -> ()
  %tanh = complex.tanh %z : complex<f64>
  func.call @print(%tanh) : (complex<f64>) -> ()
  %add = complex.add %z, %w : complex<f64>
  func.call @print(%add) : (complex<f64>) -> ()
  %sub = complex.sub %z, %w : complex<f64>
  func.call @print(%sub) : (complex<f64>) -> ()
  %mul = complex.mul %z, %w : complex<f64>
  func.call @print(%mul) : (complex<f64>) -> ()
  %div = complex.div %z, %w : complex<f64>
  func.call @print(%div) : (complex<f64>) -> ()
  %pow = complex.pow %z, %w : complex<f64>
  func.call @print(%pow) : (complex<f64>) -> ()
  %atan2 = complex.atan2 %z, %w : complex<f64>
  func.call @print(%atan2) : (complex<f64>) -> ()
  %c3 = arith.constant -3 : i32
  %powi = complex.powi %z, %c3 : complex<f64>, i32
  func.call @print(%powi) : (complex<f64>) -> ()
  %abs = complex.abs %z : complex<f64>
  vector.print %abs : f64
  %angle = complex.angle %z : complex<f64>
  vector.print %angle : f64
  %eq = complex.eq %z, %w : complex<f64>
  vector.print %eq : i1
  %neq = complex.neq %z, %w : complex<f64>
  vector.print %neq : i1
  %bits = complex.bitcast %z : complex<f64> to i128
  %back = complex.bitcast %bits : i128 to complex<f64>
  %cell = memref.alloc(%n) : memref<?xcomplex<f64>>
  %c1 = arith.constant 1 : index
  memref.store %back, %cell[%c1] : memref<?xcomplex<f64>>
  vector.print str "stored\n"
  %loaded = memref.load %cell[%c1] : memref<?xcomplex<f64>>
  func.call @print(%loaded) : (complex<f64>) -> ()
  memref.dealloc %cell : memref<?xcomplex<f64>>
  return
}

func.func @main() {
  %a0 = complex.constant [0.5, -1.5] : complex<f64>
  %b0 = complex.constant [2.0, 0.25] : complex<f64>
  call @show(%a0, %b0) : (complex<f64>, complex<f64>) -> ()
  %a1 = complex.constant [-3.0, 4.0] : complex<f64>
  %b1 = complex.constant [-0.75, -2.0] : complex<f64>
  call @show(%a1, %b1) : (complex<f64>, complex<f64>) -> ()
  return
}

func.func private @print(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  vector.print %re : f64 punctuation <comma>
  vector.print %im : f64
  return
}
