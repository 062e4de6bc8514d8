#include <stdlib.h>

#include "module.h"

// Multiplies by the digit that the operator's attributes hold, or else by -1. The module frees the result.
void _mlir_ciface_acme_scale(irc_memref1_i32 *result, irc_memref1_i32 *x, irc_memref1_i8 *attrs) {
  int32_t factor = attrs->sizes[0] ? attrs->aligned[0] - '0' : -1;
  int32_t *scaled = calloc((size_t)x->sizes[0], sizeof *scaled);
  if (!scaled) abort();

  for (irc_index i = 0; i < x->sizes[0]; i++) scaled[i] = x->aligned[i] * factor;
  *result = (irc_memref1_i32){scaled, scaled, 0, {x->sizes[0]}, {1}};
}

int main(void) {
  _mlir_ciface_run();
  return 0;
}
