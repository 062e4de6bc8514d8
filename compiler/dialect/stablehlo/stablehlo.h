// What the hooks of stablehlo and chlo share.
#ifndef IRC_DIALECT_STABLEHLO_STABLEHLO_H
#define IRC_DIALECT_STABLEHLO_STABLEHLO_H

#include "compiler/dialect/stablehlo_ops.h"
#include "compiler/ir/verify.h"

// Whether an element stands for a float by an integer and a scale.
bool irc_is_quantized(const IrcType *element);
// Quantised elements may differ in their scales.
bool irc_hlo_elements_match(const IrcType *x, const IrcType *y);
// Whether one value could have both types: tensors may differ in how much of their shape they know.
bool irc_hlo_types_match(const IrcType *x, const IrcType *y);
// A tensor of rank 0.
const IrcType *irc_hlo_scalar_type(IrcContext *ctx, const IrcType *element);

// Of both parts, for a complex number.
uint32_t irc_hlo_element_bits(const IrcType *element);
// An element of a tensor of integers, by its row-major position. IRC_DYNAMIC unless it is a constant.
int64_t irc_hlo_known_size(IrcContext *ctx, IrcValue *shape, size_t position);
// For a `start` that is not above `limit`, and a positive `stride`.
static inline int64_t irc_hlo_slice_size(int64_t start, int64_t limit, int64_t stride) {
  return start == limit ? 0 : (limit - start - 1) / stride + 1;
}

// The operands of the stablehlo.return that ends a region.
static inline IrcValues irc_hlo_returned(const IrcRegion *region) { return irc_operands(region->first->last); }

// These fail with "'op' op needs WHAT to ...". Types need only match.
IrcStatus irc_hlo_expect_types(IrcContext *ctx, const IrcOp *op, const char *what, IrcValues actual, IrcTypes expected);
IrcStatus irc_hlo_expect_element(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *tensor,
                                 const IrcType *element);
IrcStatus irc_hlo_expect_shape(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *tensor,
                               IrcInts shape);
// The checks of an op that has the operand and the results of an rng_bit_generator.
IrcStatus irc_hlo_verify_generator(IrcContext *ctx, const IrcOp *op, int64_t algorithm);

#endif
