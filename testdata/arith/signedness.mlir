// si and ui integers, which arith itself lacks: in memory, across calls, in vectors and tensors, and through casts.
memref.global "private" constant @signed : memref<3xsi8> = dense<[-1, 2, -128]>
memref.global "private" constant @nibble : memref<si4> = dense<-3>

func.func private @same(%x: si8) -> si8 {
  return %x : si8
}

func.func @main() {
  %zero = arith.constant 0 : index
  %signed = memref.get_global @signed : memref<3xsi8>
  %first = memref.load %signed[%zero] : memref<3xsi8>
  %passed = call @same(%first) : (si8) -> si8
  vector.print %passed : si8
  %cell = memref.get_global @nibble : memref<si4>
  %nibble = memref.load %cell[] : memref<si4>
  vector.print %nibble : si4

  %unsigned = builtin.unrealized_conversion_cast %signed : memref<3xsi8> to memref<3xui8>
  %all = vector.load %unsigned[%zero] : memref<3xui8>, vector<3xui8>
  vector.print %all : vector<3xui8>
  %signless = builtin.unrealized_conversion_cast %all : vector<3xui8> to vector<3xi8>
  vector.print %signless : vector<3xi8>

  %pair = tensor.from_elements %passed, %first : tensor<2xsi8>
  %bytes = builtin.unrealized_conversion_cast %pair : tensor<2xsi8> to tensor<2xui8>
  %byte = tensor.extract %bytes[%zero] : tensor<2xui8>
  vector.print %byte : ui8
  return
}
