// What the checks of vector ops share.
#ifndef IRC_DIALECT_VECTOR_VERIFY_H
#define IRC_DIALECT_VECTOR_VERIFY_H

#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/vector/vector.h"

static inline IrcStatus irc_expect_vector_type(IrcContext *ctx, const IrcOp *op, const char *what, IrcValue *value,
                                               const IrcType *type) {
  return irc_expect_types(ctx, op, what, irc_values(&value, 1), (IrcTypes){&type, 1, 0});
}

// A scalar is a row of its own, and an index counts as 64 bits.
static inline int64_t irc_row_bits(const IrcType *type) {
  return irc_static_mul(irc_is_dimensioned_vector(type) ? IRC_LAST(type->shape) : 1, irc_scalar_of(type)->width);
}

// Each is a shaped type, or an element itself.
IrcStatus irc_expect_one_element_type(IrcContext *ctx, const IrcOp *op, const IrcType *a, const IrcType *b);
// Checks that `dims` are different dimensions of `vector`, and gives a flag for each of its dimensions.
IrcStatus irc_expect_distinct_dims(IrcContext *ctx, const IrcOp *op, IrcInts dims, const IrcType *vector,
                                   bool **is_named);

#endif
