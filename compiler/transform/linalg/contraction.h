// Sums of products: matrix products and convolutions in any layout and loop order, recognised from their steps.
#ifndef IRC_TRANSFORM_LINALG_CONTRACTION_H
#define IRC_TRANSFORM_LINALG_CONTRACTION_H

#include "compiler/transform/linalg/nest.h"

// Builds the loops at `kernel` if the nest is a contraction that gains from it, and returns whether it did.
// Constant weights are packed anew, at `outside`, unless `packed` has them.
bool irc_schedule_contraction(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *original, IrcTable *packed);

#endif
