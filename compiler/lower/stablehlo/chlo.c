// The ops of chlo that need more than their rows, but for scan and ragged_dot.
#include "compiler/dialect/chlo/chlo.h"

#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/custom_calls.h"

static IrcStatus lower_constant(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op,
                        IRC_VALUES(irc_stablehlo_constant(b, irc_chlo_constant_value(op), irc_result(op)->type)));
}

static IrcValue *scalar_constant(IrcBuilder *b, const IrcAttr *value) {
  IrcContext *ctx = b->ctx;
  if (irc_is_complex(value->type)) return irc_complex_constant(b, irc_array_attr(ctx, value->items), value->type);

  const IrcAttr *signless = irc_bits_attr(ctx, irc_signless_type(ctx, value->type), irc_attr_bits(value));
  return irc_with_signedness(b, irc_arith_constant(b, signless), value->type);
}

static IrcStatus lower_constant_like(IrcBuilder *b, IrcOp *op) {
  IrcValue *scalar = scalar_constant(b, irc_chlo_constant_like_value(op));
  IrcValues sizes = irc_sizes_of(b, irc_chlo_constant_like_operand(op));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_filled(b, sizes, scalar)));
}

// Broadcasting, where only the running program knows which sizes are 1.

static IrcValue *is_one(IrcBuilder *b, IrcValue *size) {
  return irc_arith_cmpi(b, size, irc_const_index(b, 1), IRC_CMPI_EQ);
}

static IrcValue *common_size(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  if (irc_is_int_constant(x, 1)) return y;
  if (irc_is_int_constant(y, 1) || irc_constant_of(x)) return x;
  return irc_constant_of(y) ? y : irc_arith_select(b, is_one(b, x), y, x);
}

static IrcValues broadcast_sizes(IrcBuilder *b, const IrcOp *op) {
  IrcValues sizes = {0};
  while (sizes.count < irc_type_rank(irc_result(op)->type)) IRC_PUSH(&b->ctx->scratch, &sizes, irc_const_index(b, 1));

  for (size_t i = 0; i < op->operand_count; i++) {
    IrcValues own = irc_sizes_of(b, op->operands[i]);
    for (size_t dim = 0; dim < own.count; dim++) {
      IrcValue **size = &sizes.items[irc_chlo_broadcast_dim(op, i, dim)];
      *size = common_size(b, *size, own.items[dim]);
    }
  }
  return sizes;
}

// Reads the operand's element in `body`. The step along each dimension, 0 or 1, is found before the loops.
static IrcValue *repeated_element(IrcBuilder *b, IrcBuilder *body, const IrcOp *op, size_t operand, IrcValues sizes) {
  IrcValues indices = irc_sizes_of(b, op->operands[operand]);
  for (size_t dim = 0; dim < indices.count; dim++) {
    size_t loop = irc_chlo_broadcast_dim(op, operand, dim);
    IrcValue *own = indices.items[dim], *step = irc_const_index(b, !irc_is_int_constant(own, 1));
    if (!irc_constant_of(own)) {
      IrcValue *repeats = is_one(b, own);
      IrcValue *stretched = irc_arith_select(b, repeats, sizes.items[loop], own);
      (void)irc_require_equal(b, op, "sizes that are equal or 1", IRC_VALUES(stretched), IRC_VALUES(sizes.items[loop]));
      step = irc_arith_select(b, repeats, irc_const_index(b, 0), step);
    }
    indices.items[dim] = irc_multiply_indices(body, irc_linalg_index(body, (int64_t)loop), step);
  }
  return irc_tensor_extract(body, op->operands[operand], indices);
}

IrcStatus irc_hlo_lower_broadcasting(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  IRC_TRY(space.status);
  if (irc_loops_are_known(&space)) return irc_hlo_lower_by_row(b, op);

  IrcValues sizes = broadcast_sizes(b, op);
  IrcValue *empty = irc_hlo_empty(b, sizes, irc_result(op)->type->element);
  IrcBuilder body;
  irc_begin_update(b, IRC_NO_VALUES, empty, IRC_ATTRS(irc_identity_map(ctx, sizes.count)), &body);

  IrcBuilder before = irc_builder_before(ctx, body.block->region->op);
  IrcValues elements = {0};
  for (size_t i = 0; i < op->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &elements, repeated_element(&before, &body, op, i, sizes));
  IrcValue *element = irc_compute(&body, op, elements, NULL);
  return element ? irc_hlo_lowered_to(b, op, IRC_VALUES(irc_end_update(&body, element))) : IRC_FAILED;
}

// The largest elements.

// An i64 for each element, in the same order.
static IrcValue *sort_keys(IrcBuilder *b, IrcValue *tensor) {
  const IrcType *i64 = irc_i64_type(b->ctx);
  const IrcAttr *identity = irc_identity_map(b->ctx, irc_type_rank(tensor->type));
  IrcValue *empty = irc_hlo_empty(b, irc_sizes_of(b, tensor), i64);

  IrcBuilder body;
  IrcValue *element = irc_begin_update(b, IRC_VALUES(tensor), empty, IRC_ATTRS(identity, identity), &body).items[0];
  return irc_end_update(
      &body, irc_evaluate(&(IrcEvaluator){&body, .result = i64}, &irc_chlo_sort_key_computes, IRC_VALUES(element)));
}

// From each row, the elements at the same row of `positions`.
static IrcValue *pick(IrcBuilder *b, IrcValue *tensor, IrcValue *positions) {
  size_t rank = irc_type_rank(tensor->type);
  const IrcAttr *identity = irc_identity_map(b->ctx, rank);
  IrcValue *empty = irc_hlo_empty(b, irc_sizes_of(b, positions), tensor->type->element);

  IrcBuilder body;
  IrcValue *position = irc_begin_update(b, IRC_VALUES(positions), empty, IRC_ATTRS(identity, identity), &body).items[0];
  IrcValues indices = {0};
  for (size_t dim = 0; dim + 1 < rank; dim++)
    IRC_PUSH(&b->ctx->scratch, &indices, irc_linalg_index(&body, (int64_t)dim));
  IRC_PUSH(&b->ctx->scratch, &indices, position);
  return irc_end_update(&body, irc_tensor_extract(&body, tensor, indices));
}

IrcStatus irc_lower_to_top_k(IrcBuilder *b, IrcOp *op, IrcValue *operand, IrcValue *k) {
  IrcContext *ctx = b->ctx;
  const IrcType *index_type = IRC_LAST(irc_results(op))->type;
  if (!irc_type_rank(operand->type) || irc_is_complex(operand->type->element) || !irc_is_hlo_integers(index_type))
    return irc_op_error(ctx, op, "needs rows of real numbers, and integers for their positions");

  IrcValues sizes = irc_sizes_of(b, operand);
  IrcValue *length = IRC_POP(&sizes), *rows = irc_size_product(b, sizes);
  IRC_TRY(irc_require_at_most(b, op, "k to be at most the length of a row", k, length));

  IrcValue *keys = sort_keys(b, operand);
  IrcValue *positions = irc_hlo_empty(b, irc_joined_values(ctx, sizes, IRC_VALUES(k)), ctx->index);
  positions = irc_run_routine(b, "irc_top_k", IRC_VALUES(rows, length, k, keys), IRC_VALUES(positions)).items[0];

  IrcValue *values = pick(b, operand, positions);
  IrcValues results = IRC_VALUES(values, irc_hlo_with_element(b, positions, index_type->element));
  IRC_TRY(irc_hlo_expect_types(ctx, op, "its results", irc_results(op), irc_types_of(ctx, results)));
  return irc_hlo_lowered_to(b, op, results);
}

static IrcStatus lower_top_k(IrcBuilder *b, IrcOp *op) {
  return irc_lower_to_top_k(b, op, irc_chlo_top_k_operand(op), irc_const_index(b, irc_chlo_top_k_k(op)));
}

IrcHloLowerings irc_hlo_chlo_lowerings = {
    [IRC_OP_CHLO_CONSTANT] = lower_constant,
    [IRC_OP_CHLO_CONSTANT_LIKE] = lower_constant_like,
    [IRC_OP_CHLO_TOP_K] = lower_top_k,
};
