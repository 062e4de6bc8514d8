#include "compiler/lower/stablehlo/routines.h"

#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/lower/linalg/decompose.h"

IrcValues irc_run_routine(IrcBuilder *b, const char *name, IrcValues arguments, IrcValues outputs) {
  return irc_results(irc_low_routine(b, arguments, outputs, irc_str(name), irc_types_of(b->ctx, outputs)));
}

IrcValue *irc_flag(IrcBuilder *b, bool is_set) { return irc_const_int(b, irc_i1_type(b->ctx), is_set); }

// Sizes.

IrcValue *irc_size_product(IrcBuilder *b, IrcValues sizes) {
  IrcValue *product = irc_const_index(b, 1);
  for (size_t i = 0; i < sizes.count; i++) product = irc_multiply_indices(b, product, sizes.items[i]);
  return product;
}

IrcValues irc_joined_values(IrcContext *ctx, IrcValues first, IrcValues second) {
  IrcValues all = {0};
  IRC_PUSH_ALL(&ctx->scratch, &all, first);
  IRC_PUSH_ALL(&ctx->scratch, &all, second);
  return all;
}

static IrcStatus require(IrcBuilder *b, const IrcOp *op, const char *what, IrcValue *x, IrcValue *y, bool may_be_less) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(y, &right)) {
    if (left == right || (may_be_less && left < right)) return IRC_OK;
    return irc_op_error(b->ctx, op, "needs %s, but got %lld and %lld", what, (long long)left, (long long)right);
  }

  IrcValue *holds = irc_arith_cmpi(b, x, y, may_be_less ? IRC_CMPI_ULE : IRC_CMPI_EQ);
  irc_cf_assert(b, holds, irc_str(irc_format(&b->ctx->scratch, "%s needs %s", op->def->name, what)));
  return IRC_OK;
}

IrcStatus irc_require_equal(IrcBuilder *b, const IrcOp *op, const char *what, IrcValues x, IrcValues y) {
  if (x.count != y.count) return irc_op_error(b->ctx, op, "needs %s, but their ranks differ", what);
  for (size_t i = 0; i < x.count; i++) IRC_TRY(require(b, op, what, x.items[i], y.items[i], false));
  return IRC_OK;
}

IrcStatus irc_require_at_most(IrcBuilder *b, const IrcOp *op, const char *what, IrcValue *x, IrcValue *y) {
  return require(b, op, what, x, y, true);
}

// Tensors.

const IrcType *irc_working_element(IrcContext *ctx, const IrcType *element) {
  return irc_is_complex(element) ? irc_complex_type(ctx, irc_f64_type(ctx)) : irc_f64_type(ctx);
}

IrcValue *irc_transposed_tensor(IrcBuilder *b, IrcValue *tensor, const IrcType *element) {
  IrcContext *ctx = b->ctx;
  IrcValues own_sizes = irc_sizes_of(b, tensor), sizes = {0};
  size_t rank = own_sizes.count;
  IrcAffines subscripts = {0};
  for (size_t dim = 0; dim < rank; dim++) {
    size_t other = dim + 2 >= rank ? 2 * rank - 3 - dim : dim;
    IRC_PUSH(&ctx->scratch, &sizes, own_sizes.items[other]);
    IRC_PUSH(&ctx->scratch, &subscripts, irc_affine_dim(ctx, other));
  }

  IrcBuilder body;
  IrcAttrs maps = IRC_ATTRS(irc_map_attr(ctx, rank, 0, subscripts), irc_identity_map(ctx, rank));
  IrcValues elements = irc_begin_update(b, IRC_VALUES(tensor), irc_hlo_empty(b, sizes, element), maps, &body);
  return irc_end_update(&body, irc_hlo_convert(&body, elements.items[0], element));
}
