// The arithmetic between floats and quantised numbers, as ops of stablehlo and chlo.
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/chlo_ops.h"
#include "compiler/dialect/stablehlo/convolution.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/quantized.h"

static IrcValue *reinterpreted(IrcBuilder *b, IrcValue *tensor, const IrcType *element) {
  const IrcType *type = irc_with_element(b->ctx, tensor->type, element);
  return irc_result(irc_builtin_unrealized_conversion_cast(b, IRC_VALUES(tensor), IRC_TYPES(type)));
}

// A constant of rank 0, or with a number for each position along the axis.
static IrcValue *parameters(IrcBuilder *b, const IrcQuantization *q, IrcAttrs numbers) {
  IrcContext *ctx = b->ctx;
  const IrcType *element = numbers.items[0]->type;
  size_t width = irc_number_bytes(element);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, numbers.count *width + 1);
  for (size_t i = 0; i < numbers.count * width; i++)
    bytes[i] = (char)(irc_attr_bits(numbers.items[i / width]).low >> i % width * 8);

  int64_t length = (int64_t)numbers.count;
  const IrcType *type = irc_tensor_type(ctx, (IrcInts){&length, q->axes.count, 0}, element);
  return irc_stablehlo_constant(b, irc_dense_attr(ctx, type, irc_str_n(bytes, numbers.count * width)), type);
}

// Applies one of chlo's broadcasting ops to a tensor and its parameters.
static IrcValue *apply(IrcBuilder *b, const IrcOpDef *def, IrcValue *tensor, const IrcQuantization *q,
                       IrcAttrs numbers) {
  IrcValue *result = irc_build_simple(b, def, IRC_VALUES(tensor, parameters(b, q, numbers)), tensor->type);
  result->owner.op->attrs[IRC_CHLO_BROADCAST_ADD_BROADCAST_DIMENSIONS] =
      irc_dense_array_attr(b->ctx, irc_i64_type(b->ctx), q->axes);
  return result;
}

static IrcAttrs scales_of(IrcContext *ctx, const IrcQuantization *q) {
  IrcAttrs scales = {0};
  for (size_t i = 0; i < q->scales.count; i++)
    IRC_PUSH(&ctx->scratch, &scales, irc_float_attr(ctx, q->expressed, irc_attr_double(q->scales.items[i])));
  return scales;
}

static bool has_zero_point(const IrcQuantization *q) {
  for (size_t i = 0; i < q->zero_points.count; i++)
    if (q->zero_points.items[i]) return true;
  return false;
}

static IrcValue *shifted(IrcBuilder *b, const IrcOpDef *def, IrcValue *tensor, const IrcQuantization *q) {
  IrcContext *ctx = b->ctx;
  const IrcType *element = tensor->type->element;
  if (!has_zero_point(q)) return tensor;

  IrcAttrs points = {0};
  for (size_t i = 0; i < q->zero_points.count; i++) {
    int64_t point = q->zero_points.items[i];
    IRC_PUSH(
        &ctx->scratch, &points,
        irc_is_float(element) ? irc_float_attr(ctx, element, (double)point) : irc_integer_attr(ctx, element, point));
  }
  return apply(b, def, tensor, q, points);
}

IrcValue *irc_centered(IrcBuilder *b, IrcValue *quantized, const IrcType *element) {
  IrcQuantization q = irc_quantization(quantized->type->element);
  IrcValue *integers = irc_hlo_with_element(b, reinterpreted(b, quantized, q.storage), element);
  return shifted(b, &irc_chlo_broadcast_subtract_def, integers, &q);
}

IrcValue *irc_scaled(IrcBuilder *b, IrcValue *integers, const IrcQuantization *q) {
  return apply(b, &irc_chlo_broadcast_multiply_def, irc_hlo_with_element(b, integers, q->expressed), q,
               scales_of(b->ctx, q));
}

static IrcValue *dequantized(IrcBuilder *b, IrcValue *quantized) {
  IrcQuantization q = irc_quantization(quantized->type->element);
  bool needs_more_bits = q.storage->width == 32 && (has_zero_point(&q) || q.storage->signedness == IRC_UNSIGNED);
  return irc_scaled(b, irc_centered(b, quantized, irc_integer_type(b->ctx, needs_more_bits ? 64 : 32)), &q);
}

// The range is applied to the integers, since the float may not hold its ends. Converting saturates.
static IrcValue *quantized_as(IrcBuilder *b, IrcValue *floats, const IrcType *element) {
  IrcContext *ctx = b->ctx;
  IrcQuantization q = irc_quantization(element);
  IrcValue *steps = irc_hlo_with_element(b, floats, q.expressed);
  steps = apply(b, &irc_chlo_broadcast_divide_def, steps, &q, scales_of(ctx, &q));
  steps = shifted(b, &irc_chlo_broadcast_add_def, steps, &q);
  IrcValue *stored = irc_hlo_with_element(b, irc_stablehlo_round_nearest_even(b, steps, steps->type), q.storage);

  if (q.lowest != irc_lowest_stored(q.storage) || q.highest != irc_highest_stored(q.storage)) {
    const IrcType *scalar = irc_hlo_scalar_type(ctx, q.storage);
    IrcValue *lowest =
        irc_stablehlo_constant(b, irc_splat_attr(ctx, scalar, irc_integer_attr(ctx, q.storage, q.lowest)), scalar);
    IrcValue *highest =
        irc_stablehlo_constant(b, irc_splat_attr(ctx, scalar, irc_integer_attr(ctx, q.storage, q.highest)), scalar);
    stored = irc_stablehlo_clamp(b, lowest, stored, highest, stored->type);
  }
  return reinterpreted(b, stored, element);
}

IrcValue *irc_requantized(IrcBuilder *b, IrcValue *tensor, const IrcType *element) {
  if (tensor->type->element == element) return tensor;
  IrcValue *floats = irc_is_quantized_tensor(tensor->type) ? dequantized(b, tensor) : tensor;
  return irc_is_quantized(element) ? quantized_as(b, floats, element) : irc_hlo_with_element(b, floats, element);
}

// Products.

// How the right factor's dimensions go into a result.
typedef struct {
  int64_t depth;  // The most terms that a sum has, or IRC_DYNAMIC.
  int64_t axis;   // Where the right factor's quantised dimension goes, or IRC_DYNAMIC if it is summed.
} Contraction;

static int64_t position_in(IrcInts dims, int64_t dim) {
  for (size_t i = 0; i < dims.count; i++)
    if (dims.items[i] == dim) return (int64_t)i;
  return IRC_DYNAMIC;
}

static Contraction dot_contraction(const IrcOp *op, int64_t axis) {
  const IrcAttr *dims = irc_stablehlo_dot_general_dot_dimension_numbers(op);
  IrcInts batching = irc_stablehlo_dot_attr_rhs_batching_dimensions(dims);
  IrcInts contracting = irc_stablehlo_dot_attr_rhs_contracting_dimensions(dims);
  IrcInts shape = irc_stablehlo_dot_general_rhs(op)->type->shape;
  Contraction contraction = {1, position_in(batching, axis)};

  // The free dimensions of the right factor are the last of the result.
  int64_t next_free = (int64_t)irc_type_rank(irc_result(op)->type);
  for (int64_t dim = (int64_t)shape.count; dim--;) {
    if (position_in(contracting, dim) >= 0) {
      contraction.depth = irc_static_mul(contraction.depth, shape.items[dim]);
    } else if (position_in(batching, dim) < 0) {
      next_free--;
      if (dim == axis) contraction.axis = next_free;
    }
  }
  return contraction;
}

static Contraction convolution_contraction(const IrcOp *op, int64_t axis) {
  const IrcAttr *layouts = op->attrs[IRC_STABLEHLO_CONVOLUTION_DIMENSION_NUMBERS];
  int64_t features = irc_conv_layout(layouts, IRC_CONV_KERNEL).feature;
  Contraction contraction = {1, axis == features ? irc_conv_layout(layouts, IRC_CONV_OUTPUT).feature : IRC_DYNAMIC};

  IrcInts shape = irc_stablehlo_convolution_rhs(op)->type->shape;
  for (size_t dim = 0; dim < shape.count; dim++)
    if ((int64_t)dim != features) contraction.depth = irc_static_mul(contraction.depth, shape.items[dim]);
  return contraction;
}

// Of a stored integer less its zero point. Nothing keeps the integers of an argument within a narrower range.
static int64_t largest_magnitude(const IrcQuantization *q) {
  int64_t largest = 0;
  for (size_t i = 0; i < q->zero_points.count; i++) {
    int64_t below = q->zero_points.items[i] - irc_lowest_stored(q->storage);
    int64_t above = irc_highest_stored(q->storage) - q->zero_points.items[i];
    if (below > largest) largest = below;
    if (above > largest) largest = above;
  }
  return largest;
}

IrcValue *irc_integer_product(IrcBuilder *b, const IrcOp *op) {
  enum { LHS, RHS };
  IrcContext *ctx = b->ctx;
  bool is_dot = op->id == IRC_OP_STABLEHLO_DOT_GENERAL;
  if (!is_dot && op->id != IRC_OP_STABLEHLO_CONVOLUTION && op->id != IRC_OP_STABLEHLO_DYNAMIC_CONV) return NULL;
  if (!irc_is_quantized_tensor(op->operands[LHS]->type) || !irc_is_quantized_tensor(op->operands[RHS]->type))
    return NULL;

  IrcQuantization lhs = irc_quantization(op->operands[LHS]->type->element),
                  rhs = irc_quantization(op->operands[RHS]->type->element);
  Contraction contraction =
      (is_dot ? dot_contraction : convolution_contraction)(op, rhs.axes.count ? rhs.axes.items[0] : -1);
  int64_t left = largest_magnitude(&lhs), right = largest_magnitude(&rhs);
  int64_t largest_sum = irc_static_mul(contraction.depth, irc_static_mul(left, right));
  if (lhs.axes.count || (rhs.axes.count && contraction.axis == IRC_DYNAMIC) || left > INT16_MAX || right > INT16_MAX ||
      largest_sum == IRC_DYNAMIC || largest_sum > INT32_MAX)
    return NULL;

  bool are_as_stored = lhs.storage == rhs.storage && !has_zero_point(&lhs) && !has_zero_point(&rhs);
  const IrcType *factor = are_as_stored ? lhs.storage : irc_integer_type(ctx, 16);
  IrcValue *x = irc_centered(b, op->operands[LHS], factor);
  IrcValue *y = irc_centered(b, op->operands[RHS], factor);
  IrcOp *product = irc_clone_op(b, op, &(IrcTable){.arena = &ctx->scratch});
  irc_set_operand(product, LHS, x);
  irc_set_operand(product, RHS, y);
  irc_result(product)->type = irc_with_element(ctx, irc_result(op)->type, irc_i32_type(ctx));

  // A narrow float may hold neither a sum nor the product of two scales.
  IrcQuantization sums = {.expressed = lhs.expressed->width < 32 ? irc_f32_type(ctx) : lhs.expressed,
                          .axes = {&contraction.axis, rhs.axes.count, 0}};
  IrcAttrs right_scales = scales_of(ctx, &rhs);
  double left_scale = irc_attr_double(scales_of(ctx, &lhs).items[0]);
  for (size_t i = 0; i < right_scales.count; i++)
    IRC_PUSH(&ctx->scratch, &sums.scales,
             irc_float_attr(ctx, sums.expressed, left_scale * irc_attr_double(right_scales.items[i])));
  return irc_scaled(b, irc_result(product), &sums);
}
