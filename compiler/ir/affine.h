// Interned affine expressions. Maps and sets of them are attributes.
// As in MLIR, `a - b` is `a + b * -1`. Only constants are folded, so an expression prints as it was written.
#ifndef IRC_IR_AFFINE_H
#define IRC_IR_AFFINE_H

#include "compiler/ir/context.h"
#include "compiler/ir/limits.h"

typedef enum {
  IRC_AFFINE_CONSTANT,
  IRC_AFFINE_DIM,
  IRC_AFFINE_SYMBOL,
  IRC_AFFINE_ADD,
  IRC_AFFINE_MUL,
  IRC_AFFINE_MOD,
  IRC_AFFINE_FLOORDIV,
  IRC_AFFINE_CEILDIV,
} IrcAffineKind;

struct IrcAffine {
  IrcAffineKind kind;
  int64_t value;  // The constant, or the position of the dimension or symbol.
  const IrcAffine *lhs, *rhs;
  bool has_dims;
  IrcExtent extent;
};

const IrcAffine *irc_affine_constant(IrcContext *ctx, int64_t value);
const IrcAffine *irc_affine_dim(IrcContext *ctx, size_t position);
const IrcAffine *irc_affine_symbol(IrcContext *ctx, size_t position);
const IrcAffine *irc_affine_binary(IrcContext *ctx, IrcAffineKind kind, const IrcAffine *lhs, const IrcAffine *rhs);
const IrcAffine *irc_affine_negate(IrcContext *ctx, const IrcAffine *expr);
// `sum + term * factor`, where a null `sum` is zero.
const IrcAffine *irc_affine_add_multiple(IrcContext *ctx, const IrcAffine *sum, const IrcAffine *term, int64_t factor);
// Puts dims[i] in place of each d<i>, and symbols[i] in place of each s<i>.
const IrcAffine *irc_affine_substitute(IrcContext *ctx, const IrcAffine *expr, IrcAffines dims, IrcAffines symbols);

// Returns false on overflow, or for a divisor that is not positive.
bool irc_affine_apply_operator(IrcAffineKind kind, int64_t lhs, int64_t rhs, int64_t *result);
// Adds each dimension's coefficient to `strides` and the rest to *offset, with IRC_DYNAMIC where symbols are
// involved. Returns false if the expression is not linear in its dimensions.
bool irc_affine_strides(const IrcAffine *expr, int64_t *strides, int64_t *offset);

const IrcAttr *irc_map_attr(IrcContext *ctx, size_t dim_count, size_t symbol_count, IrcAffines results);
// Constraint i is `exprs[i] == 0` if is_equality[i], and otherwise `exprs[i] >= 0`.
const IrcAttr *irc_set_attr(IrcContext *ctx, size_t dim_count, size_t symbol_count, IrcAffines exprs,
                            const char *is_equality);
const IrcAttr *irc_identity_map(IrcContext *ctx, size_t rank);
bool irc_map_is_identity(const IrcAttr *map);
// Whether every result is a different dimension.
bool irc_map_is_projected_permutation(const IrcAttr *map);
bool irc_map_is_permutation(const IrcAttr *map);

#endif
