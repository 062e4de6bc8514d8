// What the files of lower-quantized share. While it rewrites ops, values keep their quantised types, and a
// builtin.unrealized_conversion_cast stands between such a value and its stored integers.
#ifndef IRC_LOWER_STABLEHLO_QUANTIZED_H
#define IRC_LOWER_STABLEHLO_QUANTIZED_H

#include "compiler/dialect/quant/quant.h"
#include "compiler/lower/stablehlo/nest.h"

static inline bool irc_is_quantized_tensor(const IrcType *type) {
  return irc_is_tensor(type) && irc_is_quantized(type->element);
}

// The stored integers less their zero points, as `element`, which must hold them.
IrcValue *irc_centered(IrcBuilder *b, IrcValue *quantized, const IrcType *element);
// Converts integers to the expressed type, and multiplies them by the scales.
IrcValue *irc_scaled(IrcBuilder *b, IrcValue *integers, const IrcQuantization *q);
// From floats or quantised numbers to either.
IrcValue *irc_requantized(IrcBuilder *b, IrcValue *tensor, const IrcType *element);

// The floats that a product or a convolution of quantised factors gives, from a sum of integers. Null if the op is
// another, or the sum could overflow, or a scale differs among its terms.
IrcValue *irc_integer_product(IrcBuilder *b, const IrcOp *op);

#endif
