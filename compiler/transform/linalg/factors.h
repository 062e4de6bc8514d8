// The factors of a contraction.
#ifndef IRC_TRANSFORM_LINALG_FACTORS_H
#define IRC_TRANSFORM_LINALG_FACTORS_H

#include "compiler/transform/linalg/nest.h"

enum { IRC_MANY_WEIGHTS = 1 << 12 };

// If the generic adds a product to its one output, in a type that the runtime has a kernel for: the multiplication,
// or the math.fma that does both.
IrcOp *irc_summed_product(const IrcOp *generic);
// Whether the nest is such a sum, of elements that it reads as they are. If so, gives their streams.
bool irc_find_factors(const IrcNest *nest, const IrcStream *factors[2]);
// The same, if each factor also has a parallel loop to itself.
bool irc_is_matrix_product(const IrcNest *nest);
// If a factor is computed from many constant weights, as by widening or scaling them: the largest of those operands.
// Otherwise SIZE_MAX. A kernel computes such a factor for a block at a time, so the weights stay narrow.
size_t irc_source_of_weights(IrcContext *ctx, const IrcOp *generic, const IrcValue *factor);
// Whether the flags of both that multiplication and its sum let them be rounded once.
bool irc_may_fuse_product(const IrcOp *generic);
// Where a factor is converted, shifted or subtracted, and is used many times, computes it once beforehand.
void irc_precompute_factors(IrcContext *ctx, IrcOp *generic);

#endif
