/* irc csr.mlir --single-file --header module.h -o module.c && cc -std=c99 -O2 csr.c module.c -lm */
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

int main(void) {
  int32_t row_starts[] = {0, 2, 2, 4}, columns[] = {1, 2, 0, 2};
  double numbers[] = {2, 1, 3, 4};
  irc_memref1_i32 positions = {NULL, row_starts, 0, {4}, {1}}, coordinates = {NULL, columns, 0, {4}, {1}};
  irc_memref1_f64 values = {NULL, numbers, 0, {4}, {1}};

  irc_results_memref1_i32_memref1_i32_memref1_f64_index_index product;
  _mlir_ciface_square(&product, &positions, &coordinates, &values, 3, 3);

  for (int row = 0; row < product.r3; row++)
    for (int32_t at = product.r0.aligned[row]; at < product.r0.aligned[row + 1]; at++)
      printf("(%d, %d) = %g\n", row, (int)product.r1.aligned[at], product.r2.aligned[at]);
  free(product.r0.allocated);
  free(product.r1.allocated);
  free(product.r2.allocated);
  return 0;
}
