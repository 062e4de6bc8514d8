/* product SIZE: prints the GFLOP/s of irc's matrix product and of OpenBLAS's, each at its best of several turns. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "module.h"

/* From cblas.h, which the linter then does not need. */
enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };
void cblas_sgemm(int order, int a_form, int b_form, int rows, int columns, int depth, float alpha, const float *a,
                 int a_step, const float *b, int b_step, float beta, float *c, int c_step);

static irc_memref2_f32 matrix(irc_index size, int period) {
  irc_memref2_f32 result = {NULL, NULL, 0, {size, size}, {size, 1}};
  result.allocated = malloc((size_t)(size * size) * sizeof(float) + 64);
  if (!result.allocated) abort();
  result.aligned = irc_align(result.allocated, 64);
  for (irc_index i = 0; i < size * size; i++) result.aligned[i] = (float)(i % period);
  return result;
}

int main(int argc, char **argv) {
  const int size = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 512;
  irc_memref2_f32 a = matrix(size, 7), b = matrix(size, 5), ours = matrix(size, 3), theirs = matrix(size, 3);
  double best[2] = {0, 0};
  for (int turn = 0; turn < 40; turn++) {
    const clock_t start = clock();
    if (turn % 2)
      cblas_sgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, size, size, size, 1, a.aligned, size, b.aligned, size, 1,
                  theirs.aligned, size);
    else _mlir_ciface_product(&a, &b, &ours);
    const double rate = 2e-9 * size * size * size * CLOCKS_PER_SEC / (double)(clock() - start);
    if (rate > best[turn % 2]) best[turn % 2] = rate;
  }
  printf("%.1f %.1f\n", best[0], best[1]);
  /* The sums are small integers, so both are exact. */
  for (int i = 0; i < size * size; i++)
    if (ours.aligned[i] != theirs.aligned[i]) return 1;
  return 0;
}
