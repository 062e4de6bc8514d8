// The loops and checks of convolutions, products and pools.
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/diagnostic.h"

enum { INPUT = IRC_TOSA_CONV2D_INPUT, WEIGHT = IRC_TOSA_CONV2D_WEIGHT, BIAS = IRC_TOSA_CONV2D_BIAS };

// Checks of element types.

static IrcStatus verify_factors(IrcContext *ctx, const IrcOp *op, IrcValues tensors) {
  const IrcType *result = irc_result(op)->type;
  for (size_t i = 0; i < tensors.count; i++) {
    const IrcType *type = tensors.items[i]->type;
    bool are_floats = irc_is_tosa_floats(type) && irc_is_tosa_floats(result);
    bool are_integers = irc_is_tosa_integers(type) && irc_is_tosa_integers(result) && !irc_is_tosa_bools(result);
    if (!are_floats && !are_integers)
      return irc_op_error(ctx, op, "needs all integers or all floats, but makes %s from %s",
                          irc_type_text(ctx, result->element), irc_type_text(ctx, type->element));
  }
  return IRC_OK;
}

IrcStatus irc_tosa_fully_connected_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_factors(ctx, op, irc_operands(op));
}

IrcStatus irc_tosa_convolution_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_conv2d_input_zp(op), irc_tosa_conv2d_input(op)));
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_conv2d_weight_zp(op), irc_tosa_conv2d_weight(op)));
  return verify_factors(ctx, op, irc_operands(op));
}

IrcStatus irc_tosa_matmul_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_matmul_a_zp(op), irc_tosa_matmul_a(op)));
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_matmul_b_zp(op), irc_tosa_matmul_b(op)));
  return verify_factors(ctx, op, irc_operands(op));
}

IrcStatus irc_tosa_avg_pool2d_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *input = irc_tosa_avg_pool2d_input(op);
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_avg_pool2d_input_zp(op), input));
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_avg_pool2d_output_zp(op), irc_result(op)));
  if (irc_is_tosa_integers(input->type) && irc_tosa_element(ctx, input->type)->width > 32)
    return irc_op_error(ctx, op, "needs integers of at most 32 bits");

  IRC_TRY(irc_tosa_movement_verify(ctx, op));
  return verify_factors(ctx, op, IRC_VALUES(irc_tosa_avg_pool2d_input(op)));
}

// Windows.

// Empty if the attribute does not have `count` numbers from `least` to the most that an i32 holds.
static IrcInts numbers_of(IrcLoopSpace *space, const char *name, size_t count, int64_t least) {
  IrcInts numbers = irc_attr_ints(irc_find_attr(space->op, name));
  if (numbers.count != count)
    irc_loops_error(space, "needs %zu numbers in '%s', but got %zu", count, name, numbers.count);

  for (size_t i = 0; i < numbers.count; i++)
    if (numbers.items[i] < least || numbers.items[i] > INT32_MAX)
      irc_loops_error(space, "needs each number in '%s' to be from %lld to %d, but got %lld", name, (long long)least,
                      INT32_MAX, (long long)numbers.items[i]);
  return irc_loops_are_known(space) ? numbers : (IrcInts){0};
}

static size_t image_rank(const IrcOp *op) { return IRC_TOSA_IMAGE_RANK + (op->id == IRC_OP_TOSA_CONV3D); }

IrcWindow irc_tosa_window(IrcLoopSpace *space) {
  const IrcOp *op = space->op;
  bool is_pool = op->def->loops == irc_tosa_pool_loops;
  size_t rank = image_rank(op), count = rank - 2, first_of_kernel = op->id != IRC_OP_TOSA_DEPTHWISE_CONV2D;
  IrcInts pad = numbers_of(space, "pad", 2 * count, 0), stride = numbers_of(space, "stride", count, 1);
  IrcInts extra = numbers_of(space, is_pool ? "kernel" : "dilation", count, 1);

  IrcWindow window = {0};
  if (!irc_tosa_require_rank(space, INPUT, rank) || (!is_pool && !irc_tosa_require_rank(space, WEIGHT, rank)))
    return window;

  for (size_t i = 0; i < count; i++) {
    IrcWindowDim along = {.dim = IRC_TOSA_HEIGHT + i, .stride = stride.items[i], .base_dilation = 1};
    along.low = irc_constant_size(space, pad.items[2 * i]);
    along.high = irc_constant_size(space, pad.items[2 * i + 1]);
    along.dilation = is_pool ? 1 : extra.items[i];
    along.size = is_pool ? irc_constant_size(space, extra.items[i])
                         : irc_dim_size(space, op->operands[WEIGHT], first_of_kernel + i);
    IRC_PUSH(&space->ctx->scratch, &window, along);
  }
  return window;
}

// Padding is more than subscripts can say, so these hooks leave out the spatial dimensions of the operands.
static void add_batch_and_windows(IrcLoopSpace *space, IrcWindow window) {
  irc_add_result_dim(space, irc_dim_size(space, space->op->operands[INPUT], IRC_TOSA_BATCH));
  for (size_t i = 0; i < window.count; i++) irc_add_result_dim(space, irc_window_count(space, &window.items[i]));
}

void irc_tosa_pool_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcWindow window = irc_tosa_window(space);
  for (const IrcWindowDim *along = window.items; along && along < window.items + window.count; along++)
    if (along->low->known >= along->size->known || along->high->known >= along->size->known)
      irc_loops_error(space, "needs its padding to be less than its kernel");
  if (!irc_loops_are_known(space)) return;

  add_batch_and_windows(space, window);
  irc_add_result_dim(space, irc_dim_size(space, op->operands[INPUT], IRC_TOSA_CHANNELS));
}

// Convolutions and products.

// One bias may serve every channel.
static void index_bias(IrcLoopSpace *space) {
  if (irc_tosa_require_rank(space, BIAS, 1) && space->op->operands[BIAS]->type->shape.items[0] != 1)
    irc_index_operand(space, BIAS, 0, IRC_LAST(space->result));
}

static void add_channels(IrcLoopSpace *space) {
  const IrcOp *op = space->op;
  IrcValue *weight = op->operands[WEIGHT];
  size_t last = image_rank(op) - 1, taken = last;
  const IrcSize *made = irc_dim_size(space, weight, 0);
  if (op->id == IRC_OP_TOSA_DEPTHWISE_CONV2D) {
    taken = IRC_TOSA_DEPTHWISE_CHANNELS;
    made = irc_multiply_sizes(space, irc_dim_size(space, weight, taken),
                              irc_dim_size(space, weight, IRC_TOSA_DEPTHWISE_MULTIPLIER));
  }
  irc_add_result_dim(space, made);
  index_bias(space);

  const IrcAffine *channel = irc_new_loop(space, NULL);
  irc_index_operand(space, INPUT, last, channel);
  irc_index_operand(space, WEIGHT, taken, channel);
}

void irc_tosa_convolution_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  IrcWindow window = irc_tosa_window(space);
  if (!irc_loops_are_known(space)) return;

  add_batch_and_windows(space, window);
  add_channels(space);
}

void irc_tosa_transpose_conv2d_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcInts pad = numbers_of(space, "out_pad", 4, INT32_MIN), stride = numbers_of(space, "stride", 2, 1);
  if (!irc_tosa_require_rank(space, INPUT, IRC_TOSA_IMAGE_RANK)) return;
  if (!irc_tosa_require_rank(space, WEIGHT, IRC_TOSA_IMAGE_RANK)) return;

  irc_add_result_dim(space, irc_dim_size(space, op->operands[INPUT], IRC_TOSA_BATCH));
  for (size_t i = 0; i < stride.count; i++) {
    // (pixels - 1) * stride + kernel + padding
    const IrcSize *pixels = irc_dim_size(space, op->operands[INPUT], IRC_TOSA_HEIGHT + i);
    const IrcSize *size = irc_multiply_sizes(space, pixels, irc_constant_size(space, stride.items[i]));
    size = irc_add_sizes(space, size, irc_dim_size(space, op->operands[WEIGHT], IRC_TOSA_HEIGHT + i));
    int64_t added = pad.items[2 * i] + pad.items[2 * i + 1] - stride.items[i];
    irc_add_result_dim(space, irc_add_sizes(space, size, irc_constant_size(space, added)));
  }
  add_channels(space);
}

void irc_tosa_fully_connected_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  const IrcAffine *row = irc_add_result_dim(space, NULL), *column = irc_add_result_dim(space, NULL);
  const IrcAffine *depth = irc_new_loop(space, NULL);
  irc_tosa_index_operand(space, INPUT, IRC_AFFINES(row, depth));
  irc_tosa_index_operand(space, WEIGHT, IRC_AFFINES(column, depth));
  index_bias(space);
}

void irc_tosa_matmul_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  const IrcAffine *batch = irc_add_result_dim(space, NULL), *row = irc_add_result_dim(space, NULL);
  const IrcAffine *column = irc_add_result_dim(space, NULL), *depth = irc_new_loop(space, NULL);
  irc_tosa_index_operand(space, IRC_TOSA_MATMUL_A, IRC_AFFINES(batch, row, depth));
  irc_tosa_index_operand(space, IRC_TOSA_MATMUL_B, IRC_AFFINES(batch, depth, column));
}

// Reductions.

void irc_tosa_reduction_loops(IrcLoopSpace *space, const IrcOp *op) {
  int64_t axis = irc_tosa_reduce_sum_axis(op);
  if (!irc_tosa_require_axis(space, axis)) return;

  for (size_t dim = 0; dim < irc_type_rank(op->operands[INPUT]->type); dim++) {
    bool is_reduced = (int64_t)dim == axis;
    if (is_reduced && op->id != IRC_OP_TOSA_ARGMAX) irc_add_result_dim(space, irc_constant_size(space, 1));
    irc_index_operand(space, INPUT, dim, (is_reduced ? irc_new_loop : irc_add_result_dim)(space, NULL));
  }
}

// Resizing and Fourier transforms.

IrcStatus irc_tosa_resize_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValue *input = irc_tosa_resize_input(op);
  if (irc_tosa_resize_mode(op) == IRC_TOSA_RESIZE_MODE_BILINEAR) return verify_factors(ctx, op, IRC_VALUES(input));
  return irc_is_tosa_integers(input->type) ? verify_factors(ctx, op, IRC_VALUES(input))
                                           : irc_tosa_movement_verify(ctx, op);
}

void irc_tosa_resize_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_resize_input(op);
  const IrcSize **scale = irc_tosa_extents(space, irc_tosa_resize_scale(op), 4, "scale");
  const IrcSize **offset = irc_tosa_extents(space, irc_tosa_resize_offset(op), 2, "offset");
  const IrcSize **border = irc_tosa_extents(space, irc_tosa_resize_border(op), 2, "border");
  for (size_t i = 0; scale && i < 4; i++)
    if (scale[i]->known != IRC_DYNAMIC && scale[i]->known < 1) irc_loops_error(space, "needs a positive scale");
  if (!scale || !offset || !border || !irc_tosa_require_rank(space, INPUT, IRC_TOSA_IMAGE_RANK)) return;

  const IrcSize *minus_one = irc_constant_size(space, -1);
  irc_add_result_dim(space, irc_dim_size(space, input, IRC_TOSA_BATCH));
  for (size_t i = 0, dim = IRC_TOSA_HEIGHT; i < 2; i++, dim++) {
    // ((pixels - 1) * numerator - offset + border) / denominator + 1
    const IrcSize *pixels = irc_dim_size(space, input, dim), *denominator = scale[2 * i + 1];
    const IrcSize *span = irc_multiply_sizes(space, irc_add_sizes(space, pixels, minus_one), scale[2 * i]);
    span = irc_add_sizes(space, span, irc_multiply_sizes(space, offset[i], minus_one));
    span = irc_add_sizes(space, span, irc_add_sizes(space, border[i], denominator));

    // As in MLIR, a single pixel may be repeated any number of times.
    int64_t declared = irc_tosa_declared_size(space, dim);
    bool repeats = pixels->known == 1 && declared != IRC_DYNAMIC;
    irc_add_result_dim(space,
                       repeats ? irc_constant_size(space, declared) : irc_divide_sizes(space, span, denominator));
  }
  irc_add_result_dim(space, irc_dim_size(space, input, IRC_TOSA_CHANNELS));
}

void irc_tosa_transform_loops(IrcLoopSpace *space, const IrcOp *op) {
  if (!irc_tosa_require_rank(space, INPUT, IRC_TOSA_BATCHED_RANK)) return;
  if (op->id == IRC_OP_TOSA_FFT2D) {
    while (space->result.count < IRC_TOSA_BATCHED_RANK) irc_add_result_dim(space, NULL);
    for (size_t i = 0; i < op->operand_count; i++) irc_tosa_index_operand(space, i, space->result);
    return;
  }

  IrcValue *input = irc_tosa_rfft2d_input_real(op);
  const IrcSize *half =
      irc_divide_sizes(space, irc_dim_size(space, input, IRC_TOSA_WIDTH), irc_constant_size(space, 2));
  irc_add_result_dim(space, irc_dim_size(space, input, IRC_TOSA_BATCH));
  irc_add_result_dim(space, irc_dim_size(space, input, IRC_TOSA_HEIGHT));
  irc_add_result_dim(space, irc_add_sizes(space, half, irc_constant_size(space, 1)));
}
