// Private names may repeat across modules, and a declaration meets its definition.
#four = 4 : i32
!number = i32

module @outer {
  func.func private @value() -> !number {
    %0 = arith.constant 1 : !number
    return %0 : !number loc(#late)
  }
  func.func private @from_inner() -> i32
  func.func @main() {
    %0 = call @value() : () -> i32
    %1 = call @from_inner() : () -> i32
    %2 = builtin.unrealized_conversion_cast %1 : i32 to !other.type<"x">
    %3 = builtin.unrealized_conversion_cast %2 : !other.type<"x"> to i32
    vector.print %0 : i32
    vector.print %3 : i32
    %c1 = arith.constant 1 : index
    %sparse = memref.get_global @sparse : memref<2x2xi32>
    %blob = memref.get_global @blob : memref<2xi16>
    %4 = memref.load %sparse[%c1, %c1] : memref<2x2xi32>
    %5 = memref.load %blob[%c1] : memref<2xi16>
    vector.print %4 : i32
    vector.print %5 : i16
    return
  }
  memref.global "private" @sparse : memref<2x2xi32> = sparse<[[1, 1], [0, 1]], [8, 9]>
  memref.global "private" @blob : memref<2xi16> = dense_resource<bytes>
  module @inner {
    func.func private @value() -> i32 {
      %0 = arith.constant #four
      return %0 : i32
    }
    func.func @from_inner() -> i32 {
      %0 = call @value() : () -> i32
      return %0 : i32
    }
  }
}

#late = loc("model.py":3:7)

{-#
  dialect_resources: { builtin: { bytes: "0x020000000100FEFF" } }
#-}
