#include <stdio.h>
#include <stdlib.h>

#include "module.h"

double from_host[1] = {2.5};

int8_t host_negate(int8_t x) { return (int8_t)-x; }

void _mlir_ciface_host_scale(irc_memref1_i32 *result, irc_memref1_i32 *m, int32_t factor) {
  for (irc_index i = 0; i < m->sizes[0]; i++) m->aligned[i] *= factor;
  *result = *m;
}

static int32_t halve(int32_t x) { return x / 2; }

int main(void) {
  irc_results_i32_complex_f32_i1_f64 results;
  _mlir_ciface_several(&results, 5, true, 1, 2);
  printf("%d (%g, %g) %d %g\n", (int)results.r0, results.r1.re, results.r1.im, results.r2, results.r3);

  int32_t data[] = {1, -2, 3};
  irc_memref1_i32 ranked = {data, data, 0, {3}, {1}};
  irc_unranked_memref unranked;
  _mlir_ciface_through_host(&unranked, &ranked);
  printf("%d %d\n", (int)_mlir_ciface_last_size(&unranked), (int)last_size(unranked.rank, unranked.descriptor));
  printf("%d\n", (int)((int32_t *)irc_descriptor_aligned(unranked.descriptor))[1]);
  free(unranked.descriptor);

  printf("%d %d\n", (int)twice((irc_function)halve, -20), (int)shared[1]);
  ranked.sizes[0] = 1;
  printf("%d\n", (int)_mlir_ciface_overlapping(&ranked, &ranked));
  return 0;
}
