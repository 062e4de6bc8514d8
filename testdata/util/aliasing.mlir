// Each run of an alloca gives new storage, however the old is kept; and refs may overlap memrefs.
func.func private @keep(%ref: !util.ref<index>, %kept: !util.ref<!util.ref<index>>, %i: index) attributes {no_inline} {
  util.store %ref : !util.ref<index>, %kept[%i] : <!util.ref<index>>
  return
}

func.func private @kept_by_callee() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %kept = util.alloca(%c3) : <!util.ref<index>>
  scf.for %i = %c0 to %c3 step %c1 {
    memref.alloca_scope {
      %cell = util.alloca() : <index>
      util.store %i : index, %cell[] : <index>
      func.call @keep(%cell, %kept, %i) : (!util.ref<index>, !util.ref<!util.ref<index>>, index) -> ()
    }
  }
  scf.for %i = %c0 to %c3 step %c1 {
    %cell = util.load %kept[%i] : <!util.ref<index>> -> !util.ref<index>
    %x = util.load %cell[] : <index> -> index
    vector.print %x : index
  }
  return
}

func.func private @kept_by_string() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %length = arith.constant 16 : i32
  %strings = util.alloca(%c2) : <!util.varlen32>
  scf.for %i = %c0 to %c2 step %c1 {
    %words = util.alloca(%c2) : <index>
    util.store %c0 : index, %words[] : <index>
    util.store %i : index, %words[%c1] : <index>
    %bytes = util.generic_memref_cast %words : <index> -> <i8>
    %s = util.varlen32_create %bytes, %length
    util.store %s : !util.varlen32, %strings[%i] : <!util.varlen32>
  }
  %first = util.load %strings[] : <!util.varlen32> -> !util.varlen32
  %second = util.load %strings[%c1] : <!util.varlen32> -> !util.varlen32
  %h1 = util.hash_varlen %first
  %h2 = util.hash_varlen %second
  %differ = arith.cmpi ne, %h1, %h2 : index
  vector.print %differ : i1
  return
}

func.func private @write_both(%m: memref<4xi8>, %ref: !util.ref<i8>) -> i8 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  memref.store %one, %m[%c0] : memref<4xi8>
  util.store %two : i8, %ref[] : <i8>
  %x = memref.load %m[%c0] : memref<4xi8>
  return %x : i8
}

func.func @main() {
  func.call @kept_by_callee() : () -> ()
  func.call @kept_by_string() : () -> ()
  %m = memref.alloca() : memref<4xi8>
  %ref = util.to_generic_memref %m : memref<4xi8> -> <i8>
  %x = func.call @write_both(%m, %ref) : (memref<4xi8>, !util.ref<i8>) -> i8
  vector.print %x : i8
  return
}
