// The checks of constants and elementwise ops. Those of their sizes follow from their loops.
#include "compiler/dialect/quant/quant.h"
#include "compiler/dialect/stablehlo/stablehlo.h"
#include "compiler/ir/dense.h"

IrcStatus irc_stablehlo_constant_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type, *given = irc_stablehlo_constant_value(op)->type;
  if (!irc_is_hlo_tensor(type) || !irc_has_static_shape(type))
    return irc_op_error(ctx, op, "needs a tensor of numbers with a static shape, but got %s", irc_type_text(ctx, type));

  // Unsigned storage may be written as signless.
  if (irc_is_quantized(type->element)) {
    const IrcType *storage = irc_quantization(type->element).storage;
    bool is_signless = given->element == irc_integer_type(ctx, storage->width);
    type = irc_with_element(ctx, type, is_signless ? given->element : storage);
  }
  if (given == type) return IRC_OK;
  return irc_op_error(ctx, op, "needs a value of %s, but got %s", irc_type_text(ctx, type), irc_type_text(ctx, given));
}

IrcStatus irc_stablehlo_return_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *parent = irc_parent(op);
  if (irc_region_def(parent->def, op->block->region->index)->terminator == op->def) return IRC_OK;
  return irc_op_error(ctx, op, "cannot end a region of '%s'", parent->def->name);
}

static const char *operand_name(IrcContext *ctx, const IrcOp *op, size_t operand) {
  return irc_format(&ctx->scratch, "'%s'", op->def->operands[operand].name);
}

// `may_be_scalar` has a bit for each operand that may have rank 0 instead of the result's shape.
static IrcStatus verify_shapes(IrcContext *ctx, const IrcOp *op, unsigned may_be_scalar) {
  IrcInts shape = irc_result(op)->type->shape;
  for (size_t i = 0; i < op->operand_count; i++) {
    if (may_be_scalar >> i & 1 && !irc_type_rank(op->operands[i]->type)) continue;
    IRC_TRY(irc_hlo_expect_shape(ctx, op, operand_name(ctx, op, i), op->operands[i], shape));
  }
  return IRC_OK;
}

// That the operands after `first` have its element type, and the result has `result`.
static IrcStatus verify_elements(IrcContext *ctx, const IrcOp *op, size_t first, const IrcType *result) {
  const IrcType *element = op->operands[first]->type->element;
  for (size_t i = first + 1; i < op->operand_count; i++)
    IRC_TRY(irc_hlo_expect_element(ctx, op, operand_name(ctx, op, i), op->operands[i], element));
  return irc_hlo_expect_element(ctx, op, "its result", irc_result(op), result);
}

static const IrcType *first_element(const IrcOp *op) { return op->operands[0]->type->element; }

IrcStatus irc_hlo_shaped_verify(IrcContext *ctx, const IrcOp *op) { return verify_shapes(ctx, op, 0); }

IrcStatus irc_hlo_same_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_elements(ctx, op, 0, first_element(op)));
  return verify_shapes(ctx, op, 0);
}

IrcStatus irc_hlo_part_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_elements(ctx, op, 0, irc_number_type(first_element(op))));
  return verify_shapes(ctx, op, 0);
}

IrcStatus irc_hlo_predicate_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_elements(ctx, op, 0, irc_i1_type(ctx)));
  return verify_shapes(ctx, op, 0);
}

IrcStatus irc_stablehlo_compare_verify(IrcContext *ctx, const IrcOp *op) { return irc_hlo_predicate_verify(ctx, op); }

IrcStatus irc_stablehlo_complex_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_elements(ctx, op, 0, irc_complex_type(ctx, first_element(op))));
  return verify_shapes(ctx, op, 0);
}

IrcStatus irc_stablehlo_clamp_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_elements(ctx, op, 0, first_element(op)));
  return verify_shapes(ctx, op, 1 << IRC_STABLEHLO_CLAMP_MIN | 1 << IRC_STABLEHLO_CLAMP_MAX);
}

IrcStatus irc_stablehlo_select_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_elements(ctx, op, IRC_STABLEHLO_SELECT_ON_TRUE, irc_stablehlo_select_on_true(op)->type->element));
  return verify_shapes(ctx, op, 1 << IRC_STABLEHLO_SELECT_PRED);
}

IrcStatus irc_stablehlo_reduce_precision_verify(IrcContext *ctx, const IrcOp *op) {
  if (irc_stablehlo_reduce_precision_exponent_bits(op) < 1 || irc_stablehlo_reduce_precision_mantissa_bits(op) < 0)
    return irc_op_error(ctx, op, "needs at least 1 bit of exponent and 0 of mantissa");
  return irc_hlo_same_verify(ctx, op);
}
