// The ops on blocks that share a scale. Each views its data as [..., block, element].
#include <float.h>
#include <math.h>

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/products.h"
#include "compiler/lower/tosa/lowering.h"

static IrcValue *as_blocks(IrcBuilder *b, IrcValue *data) {
  IrcValues sizes = irc_sizes_of(b, data);
  IrcValue *block = irc_const_index(b, IRC_TOSA_BLOCK);
  IRC_LAST(sizes) = irc_hlo_fold(b, irc_arith_divui(b, IRC_LAST(sizes), block));
  IRC_PUSH(&b->ctx->scratch, &sizes, block);
  return irc_hlo_reshape(b, data, sizes);
}

static const IrcAttr *map_of_scales(IrcContext *ctx, const IrcValue *blocks) {
  size_t rank = irc_type_rank(blocks->type);
  return irc_map_attr(ctx, rank, 0, irc_tosa_loops(ctx, 0, rank - 1));
}

// `function` of each element and its scale, in the shape of the data.
static IrcValue *apply_scales(IrcBuilder *b, const IrcFormula *function, IrcValue *data, IrcValue *scales,
                              const IrcType *element) {
  IrcValue *blocks = as_blocks(b, data), *empty = irc_hlo_empty(b, irc_sizes_of(b, blocks), element);
  const IrcAttr *each = irc_identity_map(b->ctx, irc_type_rank(blocks->type));

  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, IRC_VALUES(blocks, scales), empty,
                                        IRC_ATTRS(each, map_of_scales(b->ctx, blocks), each), &body);
  IrcValue *result = irc_end_update(&body, irc_tosa_call(&body, function, irc_values_slice(elements, 0, 2), element));
  return irc_hlo_reshape(b, result, irc_sizes_of(b, data));
}

static IrcValue *unscale(IrcBuilder *b, IrcValue *data, IrcValue *scales, const IrcType *element) {
  return apply_scales(b, &irc_tosa_unscaled_computes, data, scales, element);
}

static IrcStatus lower_cast_from(IrcBuilder *b, IrcOp *op) {
  IrcValue *result = unscale(b, irc_tosa_cast_from_block_scaled_input_data(op),
                             irc_tosa_cast_from_block_scaled_input_scale(op), irc_result(op)->type->element);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(result));
}

// What scaled data must stay below. That is the greatest finite number, which only f8E4M3FN is allowed to reach.
static double limit_of(IrcContext *ctx, const IrcType *element) {
  static const double mxint8_limit = 127.0 / 64;
  if (!irc_is_float(element)) return mxint8_limit;

  IrcInt bits = irc_float_from_double(&ctx->scratch, element->format, FLT_MAX, IRC_ROUNDING_TOWARD_ZERO);
  double greatest = irc_float_to_double(element->format, bits.low);
  return strcmp(element->format->name, "f8E4M3FN") == 0 ? nextafterf((float)greatest, FLT_MAX) : greatest;
}

static IrcValue *find_scales(IrcBuilder *b, const IrcOp *op) {
  IrcContext *ctx = b->ctx;
  const IrcType *f32 = irc_f32_type(ctx), *type = irc_tosa_cast_to_block_scaled_output_scale(op)->type->element;
  IrcValue *blocks = as_blocks(b, irc_tosa_cast_to_block_scaled_input_data(op));
  IrcValues sizes = irc_sizes_of(b, blocks);
  sizes.count--;

  IrcBuilder body;
  IrcAttrs maps = IRC_ATTRS(irc_identity_map(ctx, sizes.count + 1), map_of_scales(ctx, blocks));
  IrcValues elements = irc_begin_update(b, IRC_VALUES(blocks), irc_hlo_zeros(b, sizes, f32), maps, &body);
  IrcValue *magnitude = irc_math_absf(&body, irc_hlo_convert(&body, elements.items[0], f32));
  IrcValue *maxima = irc_end_update(&body, irc_arith_maximumf(&body, IRC_LAST(elements), magnitude));

  const IrcAttr *each = irc_identity_map(ctx, sizes.count);
  IrcValue *limit = irc_const_float(b, f32, limit_of(ctx, irc_result(op)->type->element));
  elements = irc_begin_update(b, IRC_VALUES(maxima), irc_hlo_empty(b, sizes, type), IRC_ATTRS(each, each), &body);
  return irc_end_update(
      &body, irc_tosa_call(&body, &irc_tosa_block_scale_computes, IRC_VALUES(elements.items[0], limit), type));
}

static IrcStatus lower_cast_to(IrcBuilder *b, IrcOp *op) {
  IrcValue *scales = find_scales(b, op);
  IrcValue *data = apply_scales(b, &irc_tosa_scaled_computes, irc_tosa_cast_to_block_scaled_input_data(op), scales,
                                irc_result(op)->type->element);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(data, scales));
}

static IrcStatus lower_matmul(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  const IrcType *element = irc_result(op)->type->element, *type = irc_tosa_sum_type(ctx, element);
  IrcValues sizes = irc_tosa_result_sizes(b, &space);
  IrcValue *x = unscale(b, irc_tosa_matmul_t_block_scaled_a_data(op), irc_tosa_matmul_t_block_scaled_a_scale(op), type);
  IrcValue *y = unscale(b, irc_tosa_matmul_t_block_scaled_b_data(op), irc_tosa_matmul_t_block_scaled_b_scale(op), type);

  if (y->type->shape.items[IRC_TOSA_BATCH] == IRC_DYNAMIC) {
    IrcValues stretched = irc_sizes_of(b, y);
    stretched.items[IRC_TOSA_BATCH] = sizes.items[IRC_TOSA_BATCH];
    y = irc_tosa_stretch(b, y, stretched);
  }

  IrcAttrs maps = IRC_ATTRS(irc_operand_map(&space, IRC_TOSA_MATMUL_T_BLOCK_SCALED_A_DATA),
                            irc_operand_map(&space, IRC_TOSA_MATMUL_T_BLOCK_SCALED_B_DATA),
                            irc_map_attr(ctx, space.sizes.count, 0, space.result));
  IrcValue *sums = irc_hlo_add_products(b, IRC_VALUES(x, y), irc_hlo_zeros(b, sizes, type), maps);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tosa_convert(b, sums, element)));
}

IrcHloLowerings irc_tosa_block_scaled_lowerings = {
    [IRC_OP_TOSA_CAST_FROM_BLOCK_SCALED] = lower_cast_from,
    [IRC_OP_TOSA_CAST_TO_BLOCK_SCALED] = lower_cast_to,
    [IRC_OP_TOSA_MATMUL_T_BLOCK_SCALED] = lower_matmul,
};
