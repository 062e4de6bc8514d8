// Batch normalisation, as formulas on whole tensors and on one number for each feature. All that depends on the feature
// alone is computed once, and everything in at least f32.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/products.h"

typedef struct {
  IrcBuilder *b;
  IrcValue *operand, *epsilon;
  size_t feature_dim;
  const IrcType *type;  // Of the arithmetic.
} Norm;

static Norm norm_of(IrcBuilder *b, const IrcOp *op) {
  IrcValue *operand = irc_stablehlo_batch_norm_inference_operand(op);
  const IrcType *element = operand->type->element, *type = element->width < 32 ? irc_f32_type(b->ctx) : element;
  IrcValue *epsilon = irc_const_float(b, type, irc_attr_double(irc_stablehlo_batch_norm_inference_epsilon(op)));
  return (Norm){b, operand, epsilon, (size_t)irc_stablehlo_batch_norm_inference_feature_index(op), type};
}

// Each value is like the operand, or has a number for each feature, or is a scalar. An output that has fewer dimensions
// than an input is summed into, and is the formula's last argument.
static IrcValue *apply(const Norm *norm, const IrcFormula *formula, IrcValues inputs, IrcValue *output) {
  IrcContext *ctx = norm->b->ctx;
  IrcValues operands = irc_values_copy(ctx, inputs);
  IRC_PUSH(&ctx->scratch, &operands, output);

  size_t loop_count = irc_type_rank(inputs.items[0]->type);
  const IrcAffine *feature = irc_affine_dim(ctx, loop_count > 1 ? norm->feature_dim : 0);
  IrcAttrs maps = {0};
  for (size_t i = 0; i < operands.count; i++) {
    size_t rank = irc_type_rank(operands.items[i]->type);
    IRC_PUSH(&ctx->scratch, &maps,
             rank == loop_count ? irc_identity_map(ctx, rank)
                                : irc_map_attr(ctx, loop_count, 0, (IrcAffines){&feature, rank, 0}));
  }

  IrcBuilder body;
  IrcValues elements = irc_values_copy(ctx, irc_begin_update(norm->b, inputs, output, maps, &body));
  for (size_t i = 0; i < inputs.count; i++) elements.items[i] = irc_hlo_convert(&body, elements.items[i], norm->type);

  elements.count = formula->parameter_count;
  IrcValue *element = irc_evaluate(&(IrcEvaluator){&body, .result = norm->type}, formula, elements);
  return irc_end_update(&body, elements.count > inputs.count ? irc_hlo_in_any_order(ctx, element) : element);
}

// The result has the shape of the first input.
static IrcValue *compute(const Norm *norm, const IrcFormula *formula, IrcValues inputs) {
  return apply(norm, formula, inputs, irc_hlo_empty(norm->b, irc_sizes_of(norm->b, inputs.items[0]), norm->type));
}

static IrcValue *sum_by_feature(const Norm *norm, const IrcFormula *step, IrcValues inputs) {
  IrcValue *features = irc_size_of_dim(norm->b, norm->operand, norm->feature_dim);
  return apply(norm, step, inputs, irc_hlo_zeros(norm->b, IRC_VALUES(features), norm->type));
}

static IrcValue *elements_per_feature(const Norm *norm) {
  IrcBuilder *b = norm->b;
  IrcValue *count = irc_const_index(b, 1);
  for (size_t dim = 0; dim < irc_type_rank(norm->operand->type); dim++)
    if (dim != norm->feature_dim) count = irc_multiply_indices(b, count, irc_size_of_dim(b, norm->operand, dim));
  return irc_arith_sitofp(b, irc_convert_int(b, count, irc_i64_type(b->ctx), true), norm->type);
}

static IrcValue *normalize(const Norm *norm, IrcValue *scale, IrcValue *offset, IrcValue *mean, IrcValue *variance) {
  IrcValue *factor = compute(norm, &irc_stablehlo_per_deviation_computes, IRC_VALUES(scale, variance, norm->epsilon));
  return compute(norm, &irc_stablehlo_normalize_computes, IRC_VALUES(norm->operand, mean, factor, offset));
}

static IrcStatus round_results(IrcBuilder *b, IrcOp *op, IrcValues results) {
  for (size_t i = 0; i < results.count; i++)
    results.items[i] = irc_hlo_with_element(b, results.items[i], op->results[i]->type->element);
  return irc_hlo_lowered_to(b, op, results);
}

static IrcStatus lower_inference(IrcBuilder *b, IrcOp *op) {
  Norm norm = norm_of(b, op);
  IrcValue *result =
      normalize(&norm, irc_stablehlo_batch_norm_inference_scale(op), irc_stablehlo_batch_norm_inference_offset(op),
                irc_stablehlo_batch_norm_inference_mean(op), irc_stablehlo_batch_norm_inference_variance(op));
  return round_results(b, op, IRC_VALUES(result));
}

static IrcStatus lower_training(IrcBuilder *b, IrcOp *op) {
  Norm norm = norm_of(b, op);
  IrcValue *count = elements_per_feature(&norm);
  IrcValue *sum = sum_by_feature(&norm, &irc_add_computes, IRC_VALUES(norm.operand));
  IrcValue *mean = compute(&norm, &irc_div_computes, IRC_VALUES(sum, count));

  IrcValue *squares =
      sum_by_feature(&norm, &irc_stablehlo_add_squared_deviation_computes, IRC_VALUES(norm.operand, mean));
  IrcValue *variance = compute(&norm, &irc_div_computes, IRC_VALUES(squares, count));

  IrcValue *output = normalize(&norm, irc_stablehlo_batch_norm_training_scale(op),
                               irc_stablehlo_batch_norm_training_offset(op), mean, variance);
  return round_results(b, op, IRC_VALUES(output, mean, variance));
}

static IrcStatus lower_grad(IrcBuilder *b, IrcOp *op) {
  Norm norm = norm_of(b, op);
  IrcValue *mean = irc_stablehlo_batch_norm_grad_mean(op), *variance = irc_stablehlo_batch_norm_grad_variance(op);
  IrcValue *scale = irc_stablehlo_batch_norm_grad_scale(op), *gradient = irc_stablehlo_batch_norm_grad_grad_output(op);
  IrcValue *count = elements_per_feature(&norm);

  IrcValue *grad_offset = sum_by_feature(&norm, &irc_add_computes, IRC_VALUES(gradient));
  IrcValue *weighted =
      sum_by_feature(&norm, &irc_stablehlo_add_weighted_deviation_computes, IRC_VALUES(norm.operand, mean, gradient));
  IrcValue *grad_scale =
      compute(&norm, &irc_stablehlo_per_deviation_computes, IRC_VALUES(weighted, variance, norm.epsilon));

  IrcValue *mean_gradient = compute(&norm, &irc_div_computes, IRC_VALUES(grad_offset, count));
  IrcValue *slope = compute(&norm, &irc_stablehlo_slope_computes, IRC_VALUES(weighted, variance, norm.epsilon, count));
  IrcValue *factor = compute(&norm, &irc_stablehlo_per_deviation_computes, IRC_VALUES(scale, variance, norm.epsilon));
  IrcValue *grad_operand = compute(&norm, &irc_stablehlo_normalize_gradient_computes,
                                   IRC_VALUES(norm.operand, mean, gradient, mean_gradient, slope, factor));
  return round_results(b, op, IRC_VALUES(grad_operand, grad_scale, grad_offset));
}

IrcHloLowerings irc_hlo_batch_norm_lowerings = {
    [IRC_OP_STABLEHLO_BATCH_NORM_INFERENCE] = lower_inference,
    [IRC_OP_STABLEHLO_BATCH_NORM_TRAINING] = lower_training,
    [IRC_OP_STABLEHLO_BATCH_NORM_GRAD] = lower_grad,
};
