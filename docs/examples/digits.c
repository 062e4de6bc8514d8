/* irc digits.mlir --single-file --header module.h -o module.c && cc -std=c99 -O2 digits.c module.c -lm */
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

int main(void) {
  /* A 7 with a stray pixel, and a 0 with a gap. */
  float pixels[2][5][3] = {{{1, 1, 1}, {0, 0, 1}, {0, 1, 0}, {0, 1, 0}, {1, 1, 0}},
                           {{1, 1, 1}, {1, 0, 1}, {1, 0, 0}, {1, 0, 1}, {1, 1, 1}}};
  irc_memref3_f32 images = {NULL, &pixels[0][0][0], 0, {2, 5, 3}, {15, 3, 1}};
  irc_memref2_f32 chances;
  _mlir_ciface_classify(&chances, &images);
  for (irc_index image = 0; image < chances.sizes[0]; image++) {
    const float *row = chances.aligned + image * chances.strides[0];
    int best = 0;
    for (int digit = 1; digit < 3; digit++)
      if (row[digit] > row[best]) best = digit;
    printf("%c, with a chance of %.2f\n", "017"[best], row[best]);
  }
  free(chances.allocated);
  return 0;
}
