#include <stdio.h>

#include "module.h"

enum { F16_THREE = 0x4200, F16_EXPONENT_UNIT = 0x400 };

uint16_t halve(uint16_t bits) { return (uint16_t)(bits - F16_EXPONENT_UNIT); }

int main(void) {
  const irc_vector4_i32 four = {{1, 2, 3, 4}};
  irc_vector3_i32_stored data[] = {{{1, 2, 3}}, {{5, 6, 7}}};
  irc_memref1_vector3_i32 triples = {data, data, 0, {2}, {1}};
  const irc_i256 wide = {{6, 0, 0, 1}};
  const irc_results_i32_i32 swapped = swap(8, 7);

  printf("%g %g\n", widen(F16_THREE), _mlir_ciface_widen(F16_THREE));
  printf("%d %d %d\n", (int)last_lane(four), (int)_mlir_ciface_second_triple(&triples), (int)low_bits(wide));
  printf("%d %d\n", (int)swapped.r0, (int)swapped.r1);
  printf("%d\n", (int)blank_triples[1].lanes[2]);
  return 0;
}
