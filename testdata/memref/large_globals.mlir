// Large arrays are written as rows of bytes. The flag takes the path of a compiler that does not know its byte order.
// cc: -DIRC_LITTLE_ENDIAN=0
memref.global "private" @splat : memref<5000xf32> = dense<1.5>
memref.global "private" constant @pairs : memref<2500xcomplex<f64>> = dense<(0.25, -8.0)>
// Bytes that need escapes, one of them before a digit, and those of a trigraph.
memref.global "private" @scattered : memref<9000xi16> = sparse<[0, 503, 504, 505, 8000], [0x3701, 0x3F3F, 0x2F3F, 0x5C22, -2]>

func.func @element(%i: index) {
  %scattered = memref.get_global @scattered : memref<9000xi16>
  %x = memref.load %scattered[%i] : memref<9000xi16>
  vector.print %x : i16
  return
}

func.func @main() {
  %splat = memref.get_global @splat : memref<5000xf32>
  %pairs = memref.get_global @pairs : memref<2500xcomplex<f64>>
  %scattered = memref.get_global @scattered : memref<9000xi16>
  %ones = affine.parallel (%i) = (0) to (5000) reduce ("addf") -> f32 {
    %x = affine.load %splat[%i] : memref<5000xf32>
    affine.yield %x : f32
  }
  vector.print %ones : f32
  %last = affine.load %pairs[2499] : memref<2500xcomplex<f64>>
  %imaginary = complex.im %last : complex<f64>
  vector.print %imaginary : f64
  affine.for %i = 0 to 9000 {
    %x = affine.load %scattered[%i] : memref<9000xi16>
    %zero = arith.constant 0 : i16
    %is_set = arith.cmpi ne, %x, %zero : i16
    scf.if %is_set {
      func.call @element(%i) : (index) -> ()
    }
  }
  return
}
