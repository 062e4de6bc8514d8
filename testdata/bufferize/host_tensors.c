#include <stdio.h>
#include <stdlib.h>

#include "module.h"

int main(void) {
  float x[] = {2, 3}, out[] = {7, 7};
  irc_memref1_f32 input = {NULL, x, 0, {2}, {1}}, output = {NULL, out, 0, {2}, {1}};
  irc_results_memref1_f32_memref1_f32 results;
  _mlir_ciface_scale(&results, &input, &output);
  printf("%g %g\n", results.r0.aligned[1], results.r1.aligned[1]);
  printf("%g %g\n", x[1], out[1]);
  free(results.r0.allocated);
  free(results.r1.allocated);
  return 0;
}
