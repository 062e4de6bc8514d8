// 3x3 convolutions with constant weights by Winograd's method, which --fp=fast allows.
#ifndef IRC_TRANSFORM_LINALG_WINOGRAD_H
#define IRC_TRANSFORM_LINALG_WINOGRAD_H

#include "compiler/transform/linalg/nest.h"

// Both take the nest before its loops are merged.
bool irc_gains_from_winograd(IrcContext *ctx, const IrcNest *nest);
// As irc_schedule_contraction().
bool irc_schedule_winograd(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *nest, IrcTable *packed);

#endif
