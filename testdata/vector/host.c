#include <stdio.h>

#include "module.h"

irc_vector4_f32 from_host(irc_vector2x3_i16 row) {
  irc_vector4_f32 factors;
  for (int i = 0; i < 4; i++) factors.lanes[i] = row.lanes[i + 2];
  return factors;
}

int main(void) {
  irc_vector2x3_i16_stored rows[] = {{{0}}, {{1, 2, 3, 4, 5, -6}}};
  irc_memref1_vector2x3_i16 memref = {rows, rows, 0, {2}, {1}};
  irc_vector4_f32 x = {{1, 2, 3, 4}};
  irc_vector4_f32 y = _mlir_ciface_scale(x, &memref);
  printf("%g %g %g %g\n", y.lanes[0], y.lanes[1], y.lanes[2], y.lanes[3]);
  return 0;
}
