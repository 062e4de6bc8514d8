// The factors of a contraction.
#ifndef IRC_TRANSFORM_LINALG_FACTORS_H
#define IRC_TRANSFORM_LINALG_FACTORS_H

#include "compiler/dialect/linalg/structured.h"

// If the generic adds a product to its one output, in a type that the runtime has a kernel for: the multiplication.
IrcOp *irc_summed_product(const IrcOp *generic);
// Whether the flags of both that multiplication and its sum let them be rounded once.
bool irc_may_fuse_product(const IrcOp *generic);
// Where a factor is converted or shifted before each product, and is used many times, computes it once beforehand.
// Appends the generics that do so to `added`.
void irc_precompute_factors(IrcContext *ctx, IrcOp *generic, IrcArena *arena, IrcOps *added);

#endif
