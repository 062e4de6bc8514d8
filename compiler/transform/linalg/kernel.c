#include "compiler/transform/linalg/kernel.h"

#include "compiler/transform/linalg/byte_product.h"
#include "compiler/transform/linalg/contraction.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/frames.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/staging.h"
#include "compiler/transform/linalg/winograd.h"

const char *irc_build_nest(IrcBuilder *outside, IrcBuilder *kernel, IrcNest *nest, IrcTable *packed) {
  if (nest->hole.first.count) {
    irc_fill_frame(*kernel, nest);
    return "frame";
  }
  if (irc_schedule_winograd(outside, kernel, nest, packed)) return "winograd";

  // The sizes of a tile are computed inside its kernel.
  irc_merge_loops(nest->corner ? kernel : outside, nest);
  irc_transpose_window_weights(outside, nest, packed);

  // The runtime passes sums through memory. A group gives each thread its own only for a matrix product.
  bool may_call_runtime = !nest->corner || irc_is_matrix_product(nest);
  if (may_call_runtime && irc_schedule_byte_product(outside, kernel, nest, packed)) return "byte_product";
  if (may_call_runtime && irc_schedule_contraction(outside, kernel, nest, packed)) return "contraction";
  return irc_generate_loops(outside, *kernel, nest, irc_choose_schedule(kernel->ctx, nest), packed);
}
