// The checks of the ops of stablehlo_numerics.ops.
#include "compiler/dialect/quant/quant.h"
#include "compiler/dialect/stablehlo/stablehlo.h"
#include "compiler/ir/dense.h"

enum { MOST_FFT_DIMS = 3, STATE_BITS = 64, LEAST_STATE_WORDS = 2, MOST_STATE_WORDS = 3 };

static IrcInts copy_shape(IrcContext *ctx, const IrcValue *tensor) {
  IrcInts shape = {0};
  IRC_PUSH_ALL(&ctx->scratch, &shape, tensor->type->shape);
  return shape;
}

static IrcStatus expect_tensor(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *tensor,
                               IrcInts shape, const IrcType *element) {
  IRC_TRY(irc_hlo_expect_element(ctx, op, what, tensor, element));
  return irc_hlo_expect_shape(ctx, op, what, tensor, shape);
}

IrcStatus irc_stablehlo_fft_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *operand = irc_stablehlo_fft_operand(op), *result = irc_result(op);
  IrcInts lengths = irc_stablehlo_fft_fft_length(op), shape = copy_shape(ctx, operand);
  if (!lengths.count || lengths.count > irc_min(MOST_FFT_DIMS, shape.count))
    return irc_op_error(ctx, op, "needs 1 to 3 lengths, and no more than its operand has dimensions");
  for (size_t i = 0; i < lengths.count; i++)
    if (lengths.items[i] < 0) return irc_op_error(ctx, op, "cannot have a negative length");

  const IrcType *real = irc_number_type(operand->type->element), *complex = irc_complex_type(ctx, real);
  int64_t type = irc_stablehlo_fft_fft_type(op);
  if (type == IRC_FFT_TYPE_FFT || type == IRC_FFT_TYPE_IFFT) {
    IRC_TRY(irc_hlo_expect_element(ctx, op, "its operand", operand, complex));
    return expect_tensor(ctx, op, "its result", result, shape, complex);
  }

  bool is_forward = type == IRC_FFT_TYPE_RFFT;
  for (size_t i = 0; i < lengths.count; i++) shape.items[shape.count - lengths.count + i] = lengths.items[i];
  IRC_TRY(expect_tensor(ctx, op, "the signal", is_forward ? operand : result, shape, real));
  if (IRC_LAST(shape)) IRC_LAST(shape) = IRC_LAST(shape) / 2 + 1;
  return expect_tensor(ctx, op, "the spectrum", is_forward ? result : operand, shape, complex);
}

static IrcStatus expect_square(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  IrcInts shape = type->shape;
  if (shape.count >= 2 && irc_sizes_are_compatible(shape.items[shape.count - 2], IRC_LAST(shape))) return IRC_OK;
  return irc_op_error(ctx, op, "needs 'a' to hold square matrices, but got %s", irc_type_text(ctx, type));
}

IrcStatus irc_stablehlo_cholesky_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(expect_square(ctx, op, irc_stablehlo_cholesky_a(op)->type));
  return irc_hlo_same_verify(ctx, op);
}

IrcStatus irc_stablehlo_triangular_solve_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *a = irc_stablehlo_triangular_solve_a(op), *b = irc_stablehlo_triangular_solve_b(op);
  IRC_TRY(expect_square(ctx, op, a->type));
  if (irc_stablehlo_triangular_solve_transpose_a(op) == IRC_TRANSPOSE_TRANSPOSE_INVALID)
    return irc_op_error(ctx, op, "cannot have TRANSPOSE_INVALID");

  IrcInts shape = copy_shape(ctx, a);
  shape.items[shape.count - (irc_stablehlo_triangular_solve_left_side(op) ? 1 : 2)] = IRC_DYNAMIC;
  IRC_TRY(expect_tensor(ctx, op, "'b'", b, shape, a->type->element));
  return expect_tensor(ctx, op, "its result", irc_result(op), b->type->shape, a->type->element);
}

IrcStatus irc_hlo_verify_generator(IrcContext *ctx, const IrcOp *op, int64_t algorithm) {
  const IrcType *state = op->operands[0]->type, *element = op->results[1]->type->element;
  int64_t words = irc_is_hlo_shape(state) && state->element->width == STATE_BITS ? irc_element_count(state) : 0;
  if (words < LEAST_STATE_WORDS ||
      words > (algorithm == IRC_RNG_ALGORITHM_THREE_FRY ? LEAST_STATE_WORDS : MOST_STATE_WORDS))
    return irc_op_error(ctx, op, "needs a state of two ui64, or three for PHILOX, but got %s",
                        irc_type_text(ctx, state));
  if (irc_is_complex(element) || irc_is_index(element))
    return irc_op_error(ctx, op, "cannot generate %s", irc_type_text(ctx, element));
  return irc_hlo_expect_types(ctx, op, "the next state", IRC_VALUES(op->results[0]), IRC_TYPES(state));
}

IrcStatus irc_stablehlo_rng_bit_generator_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_verify_generator(ctx, op, irc_stablehlo_rng_bit_generator_rng_algorithm(op));
}

IrcStatus irc_stablehlo_rng_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IRC_TRY(irc_hlo_expect_element(ctx, op, "'a'", irc_stablehlo_rng_a(op), type->element));
  IRC_TRY(irc_hlo_expect_element(ctx, op, "'b'", irc_stablehlo_rng_b(op), type->element));

  bool is_normal = irc_stablehlo_rng_rng_distribution(op) == IRC_RNG_DISTRIBUTION_NORMAL;
  if (!irc_is_float(type->element) && (is_normal || !irc_is_integer(type->element)))
    return irc_op_error(ctx, op, "has no such distribution of %s", irc_type_text(ctx, type->element));

  size_t count = (size_t)irc_element_count(irc_stablehlo_rng_shape(op)->type);
  return irc_expect_count(ctx, op, "a size for each dimension", count, irc_type_rank(type));
}

static IrcStatus verify_quantization(IrcContext *ctx, const IrcOp *op, const IrcType *quantized, const IrcType *other) {
  if (!irc_is_quantized(quantized))
    return irc_op_error(ctx, op, "needs a quantised type in place of %s", irc_type_text(ctx, quantized));

  const IrcType *expressed = irc_quantization(quantized).expressed;
  bool requantizes = op->id == IRC_OP_STABLEHLO_UNIFORM_QUANTIZE && irc_is_quantized(other);
  if ((requantizes ? irc_quantization(other).expressed : other) != expressed)
    return irc_op_error(ctx, op, "needs %s in place of %s", irc_type_text(ctx, expressed), irc_type_text(ctx, other));
  return irc_hlo_shaped_verify(ctx, op);
}

IrcStatus irc_stablehlo_uniform_quantize_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_quantization(ctx, op, irc_result(op)->type->element,
                             irc_stablehlo_uniform_quantize_operand(op)->type->element);
}

IrcStatus irc_stablehlo_uniform_dequantize_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_quantization(ctx, op, irc_stablehlo_uniform_dequantize_operand(op)->type->element,
                             irc_result(op)->type->element);
}
