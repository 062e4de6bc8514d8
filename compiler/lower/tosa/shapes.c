// The ops on shapes. Each result becomes a box of indices, which are folded as they are made.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/tosa/lowering.h"

static size_t result_length(const IrcOp *op) { return irc_tosa_length(irc_result(op)->type); }

static IrcStatus lowered_to_box(IrcBuilder *b, IrcOp *op, IrcValues indices) {
  const IrcType *type = irc_tensor_type(b->ctx, IRC_INTS((int64_t)indices.count), b->ctx->index);
  for (IrcUse *use = irc_result(op)->first_use; use; use = use->next)
    if (!irc_str_starts_with(irc_str(use->user->def->name), "tosa."))
      return irc_op_error(b->ctx, use->user, "cannot be compiled: only the ops of tosa may take a !tosa.shape");
  return irc_lowered_to(b, op, IRC_VALUES(irc_tensor_from_elements(b, indices, type)));
}

static IrcStatus lower_const_shape(IrcBuilder *b, IrcOp *op) {
  IrcInts numbers = irc_dense_ints(&b->ctx->scratch, irc_tosa_const_shape_values(op));
  IrcValues indices = {0};
  for (size_t i = 0; i < result_length(op); i++)
    IRC_PUSH(&b->ctx->scratch, &indices, irc_const_index(b, numbers.items[i]));
  return lowered_to_box(b, op, indices);
}

static IrcStatus lower_dim(IrcBuilder *b, IrcOp *op) {
  return lowered_to_box(b, op,
                        IRC_VALUES(irc_hlo_traced_size(b, irc_tosa_dim_input1(op), (size_t)irc_tosa_dim_axis(op))));
}

static IrcStatus lower_concat_shape(IrcBuilder *b, IrcOp *op) {
  IrcValues joined = {0};
  for (size_t i = 0; i < op->operand_count; i++) {
    IrcValues indices = irc_hlo_indices(b, op->operands[i]);
    IRC_PUSH_ALL(&b->ctx->scratch, &joined, indices);
  }
  return lowered_to_box(b, op, joined);
}

static IrcStatus lower_slice_shape(IrcBuilder *b, IrcOp *op) {
  IrcValue *start = irc_hlo_to_index(b, irc_hlo_unbox(b, irc_tosa_slice_shape_start(op)));
  IrcValues indices = {0};
  while (indices.count < result_length(op)) {
    IrcValue *position = irc_add_indices(b, start, irc_const_index(b, (int64_t)indices.count));
    IrcValue *index = irc_hlo_extract(b, irc_tosa_slice_shape_input(op), IRC_VALUES(position));
    IRC_PUSH(&b->ctx->scratch, &indices, index);
  }
  return lowered_to_box(b, op, indices);
}

// What `value` folds to, where it was built after `previous`.
static IrcValue *folded_since(IrcBuilder *b, const IrcOp *previous, IrcValue *value) {
  IrcOp *end = b->before;
  for (IrcOp *op = previous->next, *next; op != end; op = next) {
    next = op->next;
    IrcBuilder before = irc_builder_before(b->ctx, op);
    IrcValue *folded = irc_hlo_fold(&before, irc_result(op));
    if (folded != irc_result(op)) irc_replace_uses(irc_result(op), folded);
    if (value == irc_result(op)) value = folded;
  }
  return value;
}

static IrcStatus lower_arithmetic(IrcBuilder *b, IrcOp *op) {
  IrcValues indices = {0};
  while (indices.count < result_length(op)) {
    IrcValues numbers = irc_values_copy(b->ctx, irc_operands(op));
    for (size_t i = 0; i < numbers.count; i++) numbers.items[i] = irc_hlo_element(b, numbers.items[i], indices.count);

    const IrcOp *marker = irc_defining_op(irc_const_index(b, 0));
    IrcValue *index = folded_since(b, marker, irc_tosa_call(b, op->def->computes, numbers, b->ctx->index));
    IRC_PUSH(&b->ctx->scratch, &indices, index);
  }
  return lowered_to_box(b, op, indices);
}

IrcHloLowerings irc_tosa_shape_lowerings = {
    [IRC_OP_TOSA_CONST_SHAPE] = lower_const_shape,    [IRC_OP_TOSA_DIM] = lower_dim,
    [IRC_OP_TOSA_CONCAT_SHAPE] = lower_concat_shape,  [IRC_OP_TOSA_SLICE_SHAPE] = lower_slice_shape,
    [IRC_OP_TOSA_ADD_SHAPE] = lower_arithmetic,       [IRC_OP_TOSA_SUB_SHAPE] = lower_arithmetic,
    [IRC_OP_TOSA_MUL_SHAPE] = lower_arithmetic,       [IRC_OP_TOSA_DIV_FLOOR_SHAPE] = lower_arithmetic,
    [IRC_OP_TOSA_DIV_CEIL_SHAPE] = lower_arithmetic,  [IRC_OP_TOSA_MOD_SHAPE] = lower_arithmetic,
    [IRC_OP_TOSA_MAX_SHAPE] = lower_arithmetic,       [IRC_OP_TOSA_MIN_SHAPE] = lower_arithmetic,
    [IRC_OP_TOSA_EXP2_SHAPE] = lower_arithmetic,      [IRC_OP_TOSA_LOG2_FLOOR_SHAPE] = lower_arithmetic,
    [IRC_OP_TOSA_LOG2_CEIL_SHAPE] = lower_arithmetic,
};
