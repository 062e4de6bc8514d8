// Sums of products, as the linalg contractions that tile-linalg knows.
#ifndef IRC_LOWER_STABLEHLO_PRODUCTS_H
#define IRC_LOWER_STABLEHLO_PRODUCTS_H

#include "compiler/lower/stablehlo/nest.h"

// Zeros to add the op's products to. Floats are at least as wide as f32, and as its factors.
IrcValue *irc_hlo_start_sums(IrcBuilder *b, const IrcOp *op, IrcValues sizes);
// Adds the product of one or two factors at each point. `maps` has theirs, and then that of the sums.
IrcValue *irc_hlo_add_products(IrcBuilder *b, IrcValues factors, IrcValue *sums, IrcAttrs maps);
// Replaces the op by the sums, rounded to its result's type.
IrcStatus irc_hlo_lowered_to_sums(IrcBuilder *b, IrcOp *op, IrcValue *sums);

// If `scalar` is a sum or a product of floats, lets it be reordered and fused with another. Gives it back.
IrcValue *irc_hlo_in_any_order(IrcContext *ctx, IrcValue *scalar);

#endif
