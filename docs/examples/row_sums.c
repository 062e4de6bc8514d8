/* irc row_sums.mlir --single-file --header module.h -o module.c && cc row_sums.c module.c -lm */
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

int main(void) {
  float data[] = {1, 2, 3, 10, 20, 30};
  irc_memref2_f32 table = {data, data, 0, {2, 3}, {3, 1}};
  irc_memref1_f32 sums;
  _mlir_ciface_row_sums(&sums, &table);
  for (irc_index i = 0; i < sums.sizes[0]; i++) printf("%g\n", sums.aligned[sums.offset + i * sums.strides[0]]);
  free(sums.allocated);
  return 0;
}
