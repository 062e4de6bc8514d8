// Shapes as tensors of indices. Where the rank is known, a shape is a box and its loops are unrolled, so that the
// front ends that are lowered later see each size by itself.
#ifndef IRC_LOWER_SHAPE_EXTENTS_H
#define IRC_LOWER_SHAPE_EXTENTS_H

#include "compiler/lower/stablehlo/lowering.h"

IrcValue *irc_shape_length(IrcBuilder *b, IrcValue *shape);
IrcValue *irc_shape_extent_at(IrcBuilder *b, IrcValue *shape, IrcValue *position);
// The size at `position` of a shape that 1s before it have brought to `rank`.
IrcValue *irc_shape_aligned_extent(IrcBuilder *b, IrcValue *shape, IrcValue *rank, IrcValue *position);
IrcValue *irc_shape_of_extents(IrcBuilder *b, IrcValues extents);

// What an op and one more value, which are the caller's own, say of one position.
typedef struct IrcShapeRule IrcShapeRule;
struct IrcShapeRule {
  IrcValue *(*at)(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position);
  const IrcOp *op;
  IrcValue *value;
};

// The shape of `rank` sizes that the rule gives.
IrcValue *irc_shape_generate(IrcBuilder *b, IrcValue *rank, IrcShapeRule rule);
// Combines `initial` with what the rule gives for each position, by a binary op such as &irc_arith_andi_def.
IrcValue *irc_shape_combine(IrcBuilder *b, IrcValue *rank, IrcShapeRule rule, const IrcOpDef *combiner,
                            IrcValue *initial);

#endif
