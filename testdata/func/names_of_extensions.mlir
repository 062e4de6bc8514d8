// Public symbols keep names that C's headers declare only outside strict C99, or as macros.
// cc: -D_GNU_SOURCE

memref.global @timer_create : memref<i32> = dense<40>
memref.global @EXIT_FAILURE : memref<i32> = dense<0>

func.func @LITTLE_ENDIAN() {
  return
}

func.func @seed48(%x: i32) -> i32 {
  %global = memref.get_global @timer_create : memref<i32>
  %y = memref.load %global[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func @strtok_r(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

func.func @main() {
  %one = arith.constant 1 : i32
  %two = call @strtok_r(%one) : (i32) -> i32
  %answer = call @seed48(%two) : (i32) -> i32
  vector.print %answer : i32
  return
}
