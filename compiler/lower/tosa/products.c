// Convolutions and matrix products. Each is one generic that adds `(x - x_zero) * (y - y_zero)` to sums that start as
// the bias, which is the form that tile-linalg has kernels for.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/slices.h"
#include "compiler/lower/tosa/lowering.h"

typedef struct {
  IrcValue *tensor;
  IrcValue *zero_point;  // Null for 0.
  IrcAffines subscripts;
} Factor;

// The loops of the sums' dimensions come first, and the reductions follow.
typedef struct {
  Factor x, y;
  size_t loop_count;
} Product;

static Factor factor(IrcBuilder *b, IrcValue *tensor, IrcValue *zero_point) {
  return (Factor){tensor, irc_tosa_zero_point(b, zero_point, tensor), {0}};
}

static Product convolution_factors(IrcBuilder *b, const IrcOp *op) {
  Factor input = factor(b, irc_tosa_conv2d_input(op), irc_tosa_conv2d_input_zp(op));
  return (Product){input, factor(b, irc_tosa_conv2d_weight(op), irc_tosa_conv2d_weight_zp(op)), 0};
}

// Padding is the zero point, so it adds nothing.
static void pad(IrcBuilder *b, IrcWindow window, Factor *padded) {
  IrcValue *zero = padded->zero_point ? padded->zero_point : irc_hlo_zero(b, padded->tensor->type->element);
  padded->tensor = irc_hlo_pad_for_window(b, window, padded->tensor, zero);
}

// Sums.

static const IrcType *sum_type(IrcContext *ctx, const IrcOp *op) {
  const IrcType *widest = irc_result(op)->type->element;
  for (size_t i = 0; i < op->operand_count; i++)
    if (op->operands[i]->type->element->width > widest->width) widest = op->operands[i]->type->element;
  return irc_tosa_sum_type(ctx, widest);
}

// Sums of those sizes, whose last `channel_rank` dimensions make up the result's channels.
static IrcValue *start_from_bias(IrcBuilder *b, const IrcOp *op, IrcValues sizes, size_t channel_rank) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = sum_type(ctx, op);
  IrcValue *bias = op->operands[IRC_TOSA_CONV2D_BIAS];
  if (irc_element_count(bias->type) == 1)
    return irc_hlo_filled(b, sizes, irc_hlo_convert(b, irc_hlo_unbox(b, bias), type));

  IrcValues channels = irc_values_from(sizes, sizes.count - channel_rank);
  if (!irc_has_static_shape(bias->type)) {
    IrcValue *count =
        channel_rank > 1 ? irc_multiply_indices(b, channels.items[0], channels.items[1]) : channels.items[0];
    bias = irc_tosa_stretch(b, bias, IRC_VALUES(count));
  }
  if (channel_rank > 1) bias = irc_hlo_reshape(b, bias, channels);

  IrcAffines subscripts = irc_tosa_loops(ctx, sizes.count - channel_rank, channel_rank);
  IrcAttrs maps = IRC_ATTRS(irc_map_attr(ctx, sizes.count, 0, subscripts), irc_identity_map(ctx, sizes.count));
  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, IRC_VALUES(bias), irc_hlo_empty(b, sizes, type), maps, &body);
  return irc_end_update(&body, irc_hlo_convert(&body, elements.items[0], type));
}

static IrcValue *wide_zero_point(IrcBuilder *b, Factor of, const IrcType *type) {
  return of.zero_point ? irc_hlo_fold(b, irc_hlo_convert(b, of.zero_point, type)) : NULL;
}

static IrcValue *add_products(IrcBuilder *b, const Product *product, IrcValue *sums) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = sums->type->element;
  IrcValue *x_zero = wide_zero_point(b, product->x, type), *y_zero = wide_zero_point(b, product->y, type);
  IrcAttrs maps =
      IRC_ATTRS(irc_map_attr(ctx, product->loop_count, 0, product->x.subscripts),
                irc_map_attr(ctx, product->loop_count, 0, product->y.subscripts),
                irc_map_attr(ctx, product->loop_count, 0, irc_tosa_loops(ctx, 0, irc_type_rank(sums->type))));

  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, IRC_VALUES(product->x.tensor, product->y.tensor), sums, maps, &body);
  IrcValue *x = irc_tosa_widen(&body, elements.items[0], x_zero, type);
  IrcValue *y = irc_tosa_widen(&body, elements.items[1], y_zero, type);
  return irc_end_update(&body, irc_tosa_sum(&body, IRC_LAST(elements), irc_tosa_product(&body, x, y)));
}

static IrcStatus lowered_to_sums(IrcBuilder *b, IrcOp *op, IrcValue *sums) {
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tosa_convert(b, sums, irc_result(op)->type->element)));
}

// Matrix products, whose loops say all that they do.

static void index_as_loops_say(Product *product, const IrcLoopSpace *space) {
  product->loop_count = space->sizes.count;
  product->x.subscripts = irc_operand_map(space, 0)->exprs;
  product->y.subscripts = irc_operand_map(space, 1)->exprs;
}

static IrcStatus lower_matmul(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  Product product = {.x = factor(b, irc_tosa_matmul_a(op), irc_tosa_matmul_a_zp(op))};
  product.y = factor(b, irc_tosa_matmul_b(op), irc_tosa_matmul_b_zp(op));
  index_as_loops_say(&product, &space);

  IrcValue *zeros = irc_hlo_zeros(b, irc_tosa_result_sizes(b, &space), sum_type(b->ctx, op));
  return lowered_to_sums(b, op, add_products(b, &product, zeros));
}

static Factor old_factor(IrcBuilder *b, IrcValue *tensor, int64_t zero, const IrcType *sum) {
  return (Factor){tensor, zero && irc_is_integer(sum) ? irc_const_int(b, sum, zero) : NULL, {0}};
}

static IrcStatus lower_fully_connected(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  const IrcAttr *info = irc_tosa_fully_connected_quantization_info(op);
  int64_t input_zero = info ? irc_tosa_conv_quant_attr_input_zp(info) : 0;
  int64_t weight_zero = info ? irc_tosa_conv_quant_attr_weight_zp(info) : 0;

  const IrcType *type = sum_type(b->ctx, op);
  Product product = {.x = old_factor(b, irc_tosa_fully_connected_input(op), input_zero, type)};
  product.y = old_factor(b, irc_tosa_fully_connected_weight(op), weight_zero, type);
  index_as_loops_say(&product, &space);
  return lowered_to_sums(b, op, add_products(b, &product, start_from_bias(b, op, irc_tosa_result_sizes(b, &space), 1)));
}

// Convolutions.

// The subscripts of the input, where loop 0 is the batch, those of the windows follow, and `offsets` go through one.
static IrcAffines input_subscripts(IrcContext *ctx, IrcWindow window, IrcAffines offsets, const IrcAffine *channel) {
  IrcAffines subscripts = irc_tosa_loops(ctx, IRC_TOSA_BATCH, 1);
  for (size_t i = 0; i < window.count; i++) {
    const IrcAffine *position = irc_affine_dim(ctx, window.items[i].dim);
    IRC_PUSH(&ctx->scratch, &subscripts, irc_tosa_window_subscript(ctx, &window.items[i], position, offsets.items[i]));
  }
  IRC_PUSH(&ctx->scratch, &subscripts, channel);
  return subscripts;
}

// The loops are the result's, then the kernel's, then the input channel.
static IrcStatus lower_convolution(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  IrcWindow window = irc_tosa_window(&space);
  IrcValues sizes = irc_tosa_result_sizes(b, &space);

  Product product = convolution_factors(b, op);
  product.loop_count = sizes.count + window.count + 1;
  product.x.subscripts = input_subscripts(ctx, window, irc_tosa_loops(ctx, sizes.count, window.count),
                                          irc_affine_dim(ctx, product.loop_count - 1));
  product.y.subscripts = irc_tosa_loops(ctx, sizes.count - 1, sizes.count);

  pad(b, window, &product.x);
  return lowered_to_sums(b, op, add_products(b, &product, start_from_bias(b, op, sizes, 1)));
}

// The sums have a dimension of their own for the multiplier, unless that is 1.
static IrcStatus lower_depthwise(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  IrcWindow window = irc_tosa_window(&space);
  Product product = convolution_factors(b, op);

  IrcValues result_sizes = irc_tosa_result_sizes(b, &space), sizes = irc_values_copy(ctx, result_sizes);
  IrcValues weight_sizes = irc_sizes_of(b, product.y.tensor);
  bool is_multiplied = !irc_is_int_constant(weight_sizes.items[IRC_TOSA_DEPTHWISE_MULTIPLIER], 1);
  if (is_multiplied) {
    sizes.items[IRC_TOSA_CHANNELS] = weight_sizes.items[IRC_TOSA_DEPTHWISE_CHANNELS];
    IRC_PUSH(&ctx->scratch, &sizes, weight_sizes.items[IRC_TOSA_DEPTHWISE_MULTIPLIER]);
  } else {
    weight_sizes.count--;
    product.y.tensor = irc_hlo_reshape(b, product.y.tensor, weight_sizes);
  }

  size_t channel_rank = sizes.count - IRC_TOSA_CHANNELS;
  IrcAffines offsets = irc_tosa_loops(ctx, sizes.count, window.count);
  IrcAffines channels = irc_tosa_loops(ctx, IRC_TOSA_CHANNELS, channel_rank);
  product.loop_count = sizes.count + window.count;
  product.x.subscripts = input_subscripts(ctx, window, offsets, channels.items[0]);
  product.y.subscripts = offsets;
  IRC_PUSH_ALL(&ctx->scratch, &product.y.subscripts, channels);

  pad(b, window, &product.x);
  IrcValue *sums = add_products(b, &product, start_from_bias(b, op, sizes, channel_rank));
  return lowered_to_sums(b, op, is_multiplied ? irc_hlo_reshape(b, sums, result_sizes) : sums);
}

// A transposed convolution. Along one dimension, output `step * stride + phase` is the sum over taps t of input
// `step - t` times weight `t * stride + phase`. That is a plain convolution for each phase, with no products of zeros.

typedef struct {
  int64_t stride, taps;
  int64_t first_step;  // The one that the result starts in,
  int64_t skipped;     // and how many of its phases come before that.
} Phases;

static Phases phases_along(const IrcOp *op, size_t spatial) {
  int64_t stride = irc_tosa_transpose_conv2d_stride(op).items[spatial];
  int64_t kernel = irc_tosa_transpose_conv2d_weight(op)->type->shape.items[IRC_TOSA_HEIGHT + spatial];
  int64_t start = -irc_tosa_transpose_conv2d_out_pad(op).items[2 * spatial],
          skipped = (start % stride + stride) % stride;
  return (Phases){stride, (kernel + stride - 1) / stride, (start - skipped) / stride, skipped};
}

static IrcWindowDim padding_of(IrcLoopSpace *space, size_t dim, int64_t low, const IrcSize *high) {
  return (IrcWindowDim){
      dim, .low = irc_constant_size(space, low), .high = high, .stride = 1, .base_dilation = 1, .dilation = 1};
}

// From [OC, KH, KW, IC] to [phase, phase, OC, tap, tap, IC], with the taps reversed.
static IrcValue *weights_by_phase(IrcBuilder *b, IrcLoopSpace *space, Factor weight, const Phases *phases) {
  enum { PHASE, OUTPUT_CHANNEL = 2, TAP, INPUT_CHANNEL = 5, RANK };
  IrcContext *ctx = b->ctx;
  IrcValues old_sizes = irc_sizes_of(b, weight.tensor);
  IrcValue *sizes[RANK] = {[OUTPUT_CHANNEL] = old_sizes.items[0], [INPUT_CHANNEL] = IRC_LAST(old_sizes)};
  IrcAffines subscripts = irc_tosa_loops(ctx, OUTPUT_CHANNEL, 1);
  IrcWindow window = {0};

  for (size_t i = 0; i < 2; i++) {
    int64_t stride = phases[i].stride, taps = phases[i].taps;
    int64_t missing = taps * stride - weight.tensor->type->shape.items[IRC_TOSA_HEIGHT + i];
    IRC_PUSH(&ctx->scratch, &window, padding_of(space, IRC_TOSA_HEIGHT + i, 0, irc_constant_size(space, missing)));
    sizes[PHASE + i] = irc_const_index(b, stride);
    sizes[TAP + i] = irc_const_index(b, taps);

    const IrcAffine *place =
        irc_affine_add_multiple(ctx, irc_affine_dim(ctx, PHASE + i), irc_affine_dim(ctx, TAP + i), -stride);
    IRC_PUSH(&ctx->scratch, &subscripts,
             irc_affine_binary(ctx, IRC_AFFINE_ADD, place, irc_affine_constant(ctx, (taps - 1) * stride)));
  }
  IRC_PUSH(&ctx->scratch, &subscripts, irc_affine_dim(ctx, INPUT_CHANNEL));

  pad(b, window, &weight);
  IrcValue *empty = irc_hlo_empty(b, irc_values(sizes, RANK), weight.tensor->type->element);
  return irc_gather_into(b, weight.tensor, irc_map_attr(ctx, RANK, 0, subscripts), empty);
}

static IrcStatus lower_transposed(IrcBuilder *b, IrcOp *op) {
  enum { BATCH, STEP_Y, PHASE_Y, STEP_X, PHASE_X, OUTPUT_CHANNEL, TAP_Y, TAP_X, INPUT_CHANNEL, LOOP_COUNT };
  IrcContext *ctx = b->ctx;
  IrcInts kernel = irc_tosa_transpose_conv2d_weight(op)->type->shape;
  if (kernel.items[IRC_TOSA_HEIGHT] < 1 || kernel.items[IRC_TOSA_WIDTH] < 1)
    return irc_op_error(ctx, op, "cannot be compiled: its kernel needs a static height and width");

  IrcLoopSpace space = irc_loop_space(ctx, op);
  Product product = convolution_factors(b, op);
  IrcValues sizes = irc_tosa_result_sizes(b, &space), whole_sizes = irc_values_copy(ctx, sizes);
  IrcValue *sum_sizes[TAP_Y] = {[BATCH] = sizes.items[IRC_TOSA_BATCH], [OUTPUT_CHANNEL] = IRC_LAST(sizes)};
  Phases phases[] = {phases_along(op, 0), phases_along(op, 1)};

  IrcWindow window = {0};
  for (size_t i = 0, dim = IRC_TOSA_HEIGHT; i < 2; i++, dim++) {
    // The steps that the result touches, and padding that gives the first and the last all their taps.
    const IrcSize *stride = irc_constant_size(&space, phases[i].stride);
    const IrcSize *rounding = irc_constant_size(&space, phases[i].skipped + phases[i].stride - 1);
    const IrcSize *steps =
        irc_divide_sizes(&space, irc_add_sizes(&space, irc_result_size(&space, dim), rounding), stride);
    const IrcSize *end = irc_add_sizes(&space, steps, irc_constant_size(&space, phases[i].first_step));
    const IrcSize *pixels = irc_dim_size(&space, product.x.tensor, dim);
    const IrcSize *high = irc_add_sizes(&space, end, irc_multiply_sizes(&space, pixels, irc_constant_size(&space, -1)));
    IRC_PUSH(&ctx->scratch, &window, padding_of(&space, dim, phases[i].taps - 1 - phases[i].first_step, high));

    sum_sizes[STEP_Y + 2 * i] = irc_build_size(b, steps);
    sum_sizes[PHASE_Y + 2 * i] = irc_build_size(b, stride);
    whole_sizes.items[dim] = irc_build_size(b, irc_multiply_sizes(&space, steps, stride));
  }
  pad(b, window, &product.x);
  product.y.tensor = weights_by_phase(b, &space, product.y, phases);

  const IrcAffine **loop = irc_tosa_loops(ctx, 0, LOOP_COUNT).items;
  product.loop_count = LOOP_COUNT;
  product.x.subscripts =
      IRC_AFFINES(loop[BATCH], irc_affine_binary(ctx, IRC_AFFINE_ADD, loop[STEP_Y], loop[TAP_Y]),
                  irc_affine_binary(ctx, IRC_AFFINE_ADD, loop[STEP_X], loop[TAP_X]), loop[INPUT_CHANNEL]);
  product.y.subscripts =
      IRC_AFFINES(loop[PHASE_Y], loop[PHASE_X], loop[OUTPUT_CHANNEL], loop[TAP_Y], loop[TAP_X], loop[INPUT_CHANNEL]);
  IrcValue *sums = add_products(b, &product, start_from_bias(b, op, irc_values(sum_sizes, TAP_Y), 1));
  sums = irc_hlo_reshape(b, sums, whole_sizes);

  IrcHloSlice kept = irc_hlo_whole_slice(b, sums);
  kept.sizes = sizes;
  for (size_t i = 0; i < 2; i++) kept.offsets.items[IRC_TOSA_HEIGHT + i] = irc_const_index(b, phases[i].skipped);
  return lowered_to_sums(b, op, irc_hlo_extract_slice(b, &kept));
}

IrcHloLowerings irc_tosa_product_lowerings = {
    [IRC_OP_TOSA_MATMUL] = lower_matmul,
    [IRC_OP_TOSA_FULLY_CONNECTED] = lower_fully_connected,
    [IRC_OP_TOSA_CONV2D] = lower_convolution,
    [IRC_OP_TOSA_CONV3D] = lower_convolution,
    [IRC_OP_TOSA_DEPTHWISE_CONV2D] = lower_depthwise,
    [IRC_OP_TOSA_TRANSPOSE_CONV2D] = lower_transposed,
};
