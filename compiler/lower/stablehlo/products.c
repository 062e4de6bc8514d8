// dot_general, dot and einsum, whose loops say all that they do.
#include "compiler/lower/stablehlo/products.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/decompose.h"

static const IrcType *wider(const IrcType *sum, const IrcType *other) {
  return other->kind == sum->kind && irc_number_type(other)->width > irc_number_type(sum)->width ? other : sum;
}

static const IrcType *sum_type(IrcContext *ctx, const IrcOp *op) {
  const IrcType *sum = irc_result(op)->type->element;
  if (irc_is_integer(sum)) return sum;

  sum = wider(sum, irc_f32_type(ctx));
  for (size_t i = 0; i < op->operand_count; i++) sum = wider(sum, op->operands[i]->type->element);

  const IrcAttr *algorithm = op->id == IRC_OP_STABLEHLO_DOT_GENERAL ? irc_stablehlo_dot_general_algorithm(op) : NULL;
  bool asks_for_f64 = algorithm && irc_stablehlo_dot_algorithm_attr_accumulation_type(algorithm) == irc_f64_type(ctx);
  return asks_for_f64 ? wider(sum, irc_f64_type(ctx)) : sum;
}

IrcValue *irc_hlo_start_sums(IrcBuilder *b, const IrcOp *op, IrcValues sizes) {
  return irc_hlo_zeros(b, sizes, sum_type(b->ctx, op));
}

IrcValue *irc_hlo_in_any_order(IrcContext *ctx, IrcValue *scalar) {
  IrcOp *sum = irc_defined_by(scalar, IRC_OP_ARITH_ADDF), *product = irc_defined_by(scalar, IRC_OP_ARITH_MULF);
  if (sum) irc_arith_addf_set_fastmath(ctx, sum, IRC_FASTMATH_REASSOC | IRC_FASTMATH_CONTRACT);
  if (product) irc_arith_mulf_set_fastmath(ctx, product, IRC_FASTMATH_REASSOC | IRC_FASTMATH_CONTRACT);
  return scalar;
}

static IrcValue *combine(IrcBuilder *b, const IrcOpDef *def, IrcValue *x, IrcValue *y) {
  return irc_hlo_in_any_order(b->ctx, irc_hlo_compute(b, def, IRC_VALUES(x, y), x->type));
}

IrcValue *irc_hlo_add_products(IrcBuilder *b, IrcValues factors, IrcValue *sums, IrcAttrs maps) {
  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, factors, sums, maps, &body);
  IrcValue *sum = IRC_LAST(elements), *product = irc_hlo_convert(&body, elements.items[0], sum->type);
  if (factors.count > 1)
    product =
        combine(&body, &irc_stablehlo_multiply_def, product, irc_hlo_convert(&body, elements.items[1], sum->type));
  return irc_end_update(&body, combine(&body, &irc_stablehlo_add_def, sum, product));
}

IrcStatus irc_hlo_lowered_to_sums(IrcBuilder *b, IrcOp *op, IrcValue *sums) {
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_with_element(b, sums, irc_result(op)->type->element)));
}

static IrcStatus lower_product(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcAttrs maps = {0};
  for (size_t i = 0; i < op->operand_count; i++) IRC_PUSH(&b->ctx->scratch, &maps, irc_operand_map(&space, i));
  IRC_PUSH(&b->ctx->scratch, &maps, irc_map_attr(b->ctx, space.sizes.count, 0, space.result));

  IrcValue *sums = irc_hlo_start_sums(b, op, irc_hlo_result_sizes(b, &space));
  return irc_hlo_lowered_to_sums(b, op, irc_hlo_add_products(b, irc_operands(op), sums, maps));
}

IrcHloLowerings irc_hlo_product_lowerings = {
    [IRC_OP_STABLEHLO_DOT_GENERAL] = lower_product,
    [IRC_OP_STABLEHLO_DOT] = lower_product,
    [IRC_OP_STABLEHLO_EINSUM] = lower_product,
    [IRC_OP_STABLEHLO_UNARY_EINSUM] = lower_product,
};
