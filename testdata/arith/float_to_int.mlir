// The ends of each range, from f32, which has a conversion of its own.
memref.global @numbers : memref<6xf32> = dense<[-128.9, 255.9, -2147483648.0, 2147483520.0, 4294967040.0, -0.9]>

func.func private @number(%i: index) -> f32 {
  %numbers = memref.get_global @numbers : memref<6xf32>
  %x = memref.load %numbers[%i] : memref<6xf32>
  return %x : f32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %x0 = call @number(%c0) : (index) -> f32
  %x1 = call @number(%c1) : (index) -> f32
  %x2 = call @number(%c2) : (index) -> f32
  %x3 = call @number(%c3) : (index) -> f32
  %x4 = call @number(%c4) : (index) -> f32
  %x5 = call @number(%c5) : (index) -> f32
  %0 = arith.fptosi %x0 : f32 to i8
  vector.print %0 : i8
  %1 = arith.fptosi %x0 : f32 to i13
  %wide1 = arith.extui %1 : i13 to i64
  vector.print %wide1 : i64
  %2 = arith.fptoui %x1 : f32 to i8
  vector.print %2 : i8
  %3 = arith.fptosi %x2 : f32 to i32
  vector.print %3 : i32
  %4 = arith.fptoui %x3 : f32 to i31
  %wide4 = arith.extui %4 : i31 to i64
  vector.print %wide4 : i64
  %5 = arith.fptoui %x4 : f32 to i32
  vector.print %5 : i32
  %6 = arith.fptoui %x5 : f32 to i16
  vector.print %6 : i16
  return
}
