#include <stdio.h>
#include <stdlib.h>

#include "module.h"

void _mlir_ciface_my_sum(irc_memref1_f32 *result, irc_memref1_f32 *x, irc_memref1_i8 *config) {
  printf("%d numbers, configured by '", (int)x->sizes[0]);
  for (irc_index i = 0; i < config->sizes[0]; i++) putchar(config->aligned[i]);
  puts("'");

  float *sum = calloc(1, sizeof *sum);
  for (irc_index i = 0; i < x->sizes[0]; i++) *sum += x->aligned[i];
  *result = (irc_memref1_f32){sum, sum, 0, {1}, {1}};
}

int main(void) {
  _mlir_ciface_main();
  return 0;
}
