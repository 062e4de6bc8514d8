// A reshaping keeps each element's position in row-major order, so a map can often index what was reshaped instead.
#ifndef IRC_TRANSFORM_LINALG_RESHAPES_H
#define IRC_TRANSFORM_LINALG_RESHAPES_H

#include "compiler/ir/op.h"

// Whether `tensor` is an expansion, collapse or cast of another, and both shapes are static.
bool irc_is_static_reshape(const IrcValue *tensor);
// The map of a generic's operand for the same elements in the shape of `type`. Null if that needs a division.
const IrcAttr *irc_map_onto_reshaped(IrcContext *ctx, const IrcOp *generic, size_t operand, const IrcType *type);

// If that input is a reshape that joins dimensions of `source` which the generic reduces, splits those loops so that
// it can read `source` itself, and does. Weights that are scaled in groups are written so.
bool irc_split_reductions(IrcContext *ctx, IrcOp *generic, size_t input, IrcValue *source);
// If an elementwise generic reads the result of a reduction under another shape, computes it in that result's shape,
// and reshapes afterwards. It can then finish the reduction.
void irc_take_shape_of_sums(IrcContext *ctx, IrcOp *generic);

#endif
