// What the ops of memrefs and of tensors share: the checks of slices, reshapes and sizes, and reading constants.
#ifndef IRC_DIALECT_MEMREF_SHAPES_H
#define IRC_DIALECT_MEMREF_SHAPES_H

#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/builtin/directives.h"

// The last three operand groups of a slicing op, each mixed with one of its first three attributes.
typedef enum { IRC_SLICE_OFFSETS, IRC_SLICE_SIZES, IRC_SLICE_STRIDES } IrcSlicePart;

static inline IrcMixedList irc_slice_list(const IrcOp *op, IrcSlicePart part) {
  return irc_mixed_list(op, op->def->operand_count - 3u + part, part);
}

// The number of dimensions in one group of a reassociation.
static inline size_t irc_group_size(const IrcAttr *reassociation, size_t group) {
  return reassociation->items.items[group]->items.count;
}

// These three are about an op that makes its result from its first operand.
IrcStatus irc_cannot_make(IrcContext *ctx, const IrcOp *op, const char *reason);
IrcStatus irc_verify_same_element(IrcContext *ctx, const IrcOp *op);
// The same element, and shapes that could be equal at run time.
IrcStatus irc_verify_same_shape(IrcContext *ctx, const IrcOp *op);

// That there is one of `sizes` for each dynamic dimension of the result.
IrcStatus irc_verify_dynamic_sizes(IrcContext *ctx, const IrcOp *op, IrcValues sizes);
IrcStatus irc_verify_slice_lists(IrcContext *ctx, const IrcOp *op, size_t offset_count, size_t rank);
// The lists too, and that what is static of the slice lies inside `whole`.
IrcStatus irc_verify_slice_of(IrcContext *ctx, const IrcOp *op, const IrcType *whole);
// The shapes and elements of a collapse_shape, an expand_shape and a reshape.
IrcStatus irc_verify_collapse(IrcContext *ctx, const IrcOp *op);
IrcStatus irc_verify_expand(IrcContext *ctx, const IrcOp *op);
IrcStatus irc_verify_reshape(IrcContext *ctx, const IrcOp *op);

// The ranked tensor or memref that `shaped` is a cast of, or else `shaped` itself.
IrcValue *irc_before_cast(IrcValue *shaped);
// These two are for an op whose operands after the first are indices. The position is in row-major order.
bool irc_constant_position(const IrcFolder *folder, const IrcType *shaped, size_t *position);
// `elements` may be null.
IrcFold irc_fold_element(const IrcFolder *folder, const IrcOp *op, const IrcAttr *elements);

#endif
