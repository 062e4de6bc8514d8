// Facts about vector ops that their syntax, their checks and their lowerings share. Lists are in the scratch arena.
#ifndef IRC_DIALECT_VECTOR_VECTOR_H
#define IRC_DIALECT_VECTOR_VECTOR_H

#include "compiler/dialect/vector_ops.h"
#include "compiler/ir/affine.h"

// A position of vector.extract, vector.insert or vector.shuffle that gives poison.
enum { IRC_POISON_POSITION = -1 };

// A vector type that is put together a dimension at a time.
typedef struct {
  IrcInts sizes;
  uint64_t scalable;
} IrcVectorShape;

// Appends dimension `dim` of `vector`.
void irc_take_dimension(IrcContext *ctx, IrcVectorShape *shape, const IrcType *vector, size_t dim);
// The dimensions of a vector from `first` on. A scalar has none.
IrcVectorShape irc_trailing_shape(IrcContext *ctx, const IrcType *type, size_t first);
const IrcType *irc_vector_of_shape(IrcContext *ctx, IrcVectorShape shape, const IrcType *element);
static inline bool irc_is_scalable_dim(const IrcType *vector, size_t dim) {
  return dim < 64 && vector->scalable >> dim & 1;
}

// The numbers of a `vector_positions` attribute.
IrcInts irc_vector_positions(IrcContext *ctx, const IrcAttr *array);
// The case of arith's `atomic` enum that combines such elements, or -1 if `kind` does not apply to them.
int64_t irc_combining_as_atomic(int64_t kind, const IrcType *element);
// What a reduction with no `acc` starts from.
IrcValue *irc_reduction_start(IrcBuilder *b, int64_t kind, const IrcType *element);
// `value` in every lane, if it is a scalar and `like` is a vector. Otherwise `value` itself.
IrcValue *irc_broadcast_like(IrcBuilder *b, IrcValue *value, const IrcType *like);

// Null if the operands have no such result.
const IrcType *irc_outerproduct_type(IrcContext *ctx, const IrcType *lhs, const IrcType *rhs);
const IrcType *irc_shuffle_type(IrcContext *ctx, const IrcType *v1, size_t length);

const IrcAttr *irc_vector_iterator_attr(IrcContext *ctx, bool is_reduction);
bool irc_vector_iterator_reduces(const IrcAttr *iterator);
// A vector of i1 with a dimension for each iterator of a vector.contract. Null if one is in neither `lhs` nor `rhs`.
const IrcType *irc_contraction_space(IrcContext *ctx, const IrcOp *op);

// What vector.transfer_read and vector.transfer_write have in common.
typedef struct {
  IrcValue *base, *vector, *mask;
  IrcValues indices;
  const IrcAttr *map, *in_bounds;
} IrcTransfer;

IrcTransfer irc_transfer_of(const IrcOp *op);
// The map that runs a vector along the last dimensions of `base`. Null if there are too few.
const IrcAttr *irc_minor_identity_map(IrcContext *ctx, const IrcType *base, const IrcType *vector);
// The dimensions of the vector that a transfer's mask has, in the mask's order.
IrcInts irc_transfer_mask_dims(IrcContext *ctx, const IrcAttr *map);
const IrcType *irc_transfer_mask_type(IrcContext *ctx, const IrcAttr *map, const IrcType *vector);

#endif
