// Names, strings and locations that would end a comment, a string or a #line if C saw them as they are.
// irc: --checks --line-directives
#place = loc("a*/ \22\0A#error in a location\0A ??/\\":3:4)

memref.global @"*/\0A#error in a global" : memref<2xi32> = dense<[6, 42]> loc(#place)

func.func @"*/ \22\0A#error in a function\0A??/"(%a-b.c$: memref<?xi32>, %i: index) -> i32 {
  %v = memref.load %a-b.c$[%i] : memref<?xi32> loc("名\00\\":7:1)
  %seven = arith.constant 7 : i32
  %is_large = arith.cmpi sge, %v, %seven : i32
  cf.assert %is_large, "\22);\0A#error in a message %s %n ??/ */ \\" loc(#place)
  return %v : i32 loc("*/\0A#error in a name"("far":4294967295:1))
} loc(#place)

func.func @main() {
  %global = memref.get_global @"*/\0A#error in a global" : memref<2xi32>
  %any = memref.cast %global : memref<2xi32> to memref<?xi32>
  %one = arith.constant 1 : index
  %v = call @"*/ \22\0A#error in a function\0A??/"(%any, %one) : (memref<?xi32>, index) -> i32
  vector.print %v : i32
  return
}
