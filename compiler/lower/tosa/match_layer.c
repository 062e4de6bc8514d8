// Recognises the layers of an int8 network. What is not recognised is lowered op by op, with the same results.
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/tosa/layers.h"
#include "compiler/lower/tosa/lowering.h"

// The runtime finds its way within an image, or a layer's weights, in 32 bits. These leave room for its sums.
enum { MOST_BYTES = 1 << 29, MOST_SHIFT = 62 };

// Types and constants.

static int32_t signed_byte(unsigned char bits) { return bits > INT8_MAX ? bits - (UINT8_MAX + 1) : bits; }

static bool has_signed(const IrcValue *tensor, uint32_t width) {
  const IrcType *element = tensor->type->element;
  return irc_is_integer(element) && element->width == width && element->signedness != IRC_UNSIGNED;
}

static bool is_small(IrcInts factors) {
  int64_t product = 1;
  for (size_t i = 0; i < factors.count; i++)
    if (factors.items[i] < 1 || factors.items[i] > MOST_BYTES || (product *= factors.items[i]) > MOST_BYTES)
      return false;
  return true;
}

// A constant that has `count` numbers, or one for them all.
static bool read_numbers(IrcContext *ctx, const IrcValue *value, size_t count, IrcInts *numbers) {
  const IrcAttr *constant = irc_tosa_constant(value);
  int64_t length = constant && irc_is_integer(constant->type->element) ? irc_element_count(constant->type) : 0;
  if ((length != 1 && length != (int64_t)count) || constant->type->element->signedness == IRC_UNSIGNED ||
      value->type->element->signedness == IRC_UNSIGNED)
    return false;

  *numbers = irc_dense_ints(&ctx->scratch, constant);
  for (int64_t only = numbers->items[0]; numbers->count < count;) IRC_PUSH(&ctx->scratch, numbers, only);
  return true;
}

static bool read_byte(IrcContext *ctx, const IrcValue *value, int64_t *byte) {
  IrcInts numbers;
  if (!read_numbers(ctx, value, 1, &numbers)) return false;
  *byte = numbers.items[0];
  return *byte >= INT8_MIN && *byte <= INT8_MAX;
}

// The product.

int64_t irc_tosa_weight(const IrcTosaWeights *weights, int64_t k, int64_t channel) {
  int64_t at = irc_attr_is_splat(weights->elements) ? 0 : k * weights->depth_step + channel * weights->channel_step;
  return signed_byte((unsigned char)weights->elements->bytes.data[at]) - weights->zero_point;
}

// Their zero point is folded into them, so they must still be bytes.
static bool weights_fit(const IrcTosaWeights *weights, int64_t channels) {
  for (int64_t channel = 0; weights->zero_point && channel < channels; channel++) {
    for (int64_t k = 0; k < weights->depth; k++) {
      int64_t weight = irc_tosa_weight(weights, k, channel);
      if (weight < INT8_MIN || weight > INT8_MAX) return false;
    }
  }
  return true;
}

static bool read_zero_points(IrcContext *ctx, IrcTosaLayer *layer) {
  const IrcOp *op = layer->first;
  int64_t input = 0, *weight = &layer->weights.zero_point;
  if (op->id != IRC_OP_TOSA_FULLY_CONNECTED) {
    // They are the last two operands.
    if (!read_byte(ctx, op->operands[op->operand_count - 2], &input) ||
        !read_byte(ctx, op->operands[op->operand_count - 1], weight))
      return false;
  } else if (irc_tosa_fully_connected_quantization_info(op)) {
    input = irc_tosa_conv_quant_attr_input_zp(irc_tosa_fully_connected_quantization_info(op));
    *weight = irc_tosa_conv_quant_attr_weight_zp(irc_tosa_fully_connected_quantization_info(op));
  }

  layer->description.zero_point = (int32_t)input;
  return input >= INT8_MIN && input <= INT8_MAX && *weight >= INT8_MIN && *weight <= INT8_MAX;
}

// A converter pads by itself where a convolution's own padding cannot be the same. Gives what is added before the
// image, by dimension, or null.
static const int64_t *take_over_padding(IrcTosaLayer *layer) {
  const IrcOp *pad = irc_defined_by(layer->input, IRC_OP_TENSOR_PAD);
  int64_t value;
  if (!pad || pad->operand_count > 1 || !irc_uniform_padding(pad) || !irc_match_int(irc_uniform_padding(pad), &value) ||
      value != layer->description.zero_point)
    return NULL;

  IrcInts low = irc_tensor_pad_static_low(pad), high = irc_tensor_pad_static_high(pad);
  for (size_t dim = 0; dim < IRC_TOSA_IMAGE_RANK; dim++) {
    bool is_spatial = dim == IRC_TOSA_HEIGHT || dim == IRC_TOSA_WIDTH;
    if (low.items[dim] < 0 || high.items[dim] < 0 || (!is_spatial && (low.items[dim] || high.items[dim]))) return NULL;
  }
  layer->input = irc_tensor_pad_source(pad);
  return low.items;
}

static bool match_window(IrcContext *ctx, IrcTosaLayer *layer) {
  IrcLoopSpace space = irc_loop_space(ctx, layer->first);
  IrcWindow window = irc_tosa_window(&space);
  IrcInts padded = layer->input->type->shape, result = irc_result(layer->first)->type->shape;
  const int64_t *added = take_over_padding(layer);

  // An image with all its padding is small, which bounds each of an axis's numbers.
  int64_t extents[] = {0, 0, padded.items[IRC_TOSA_CHANNELS]};
  irc_int8_axis *axes[] = {&layer->description.y, &layer->description.x};
  for (size_t i = 0; i < IRC_COUNT(axes); i++) {
    const IrcWindowDim *along = &window.items[i];
    int64_t inputs = layer->input->type->shape.items[along->dim], outputs = result.items[along->dim];
    if (!is_small(IRC_INTS(inputs)) || !is_small(IRC_INTS(outputs, along->stride)) ||
        !is_small(IRC_INTS(along->size->known, along->dilation)) || along->low->known > MOST_BYTES ||
        along->high->known > MOST_BYTES || !is_small(IRC_INTS(padded.items[along->dim])))
      return false;

    extents[i] = along->low->known + padded.items[along->dim] + along->high->known + along->dilation;
    int64_t padding = along->low->known + (added ? added[along->dim] : 0);
    *axes[i] = (irc_int8_axis){(int32_t)inputs,        (int32_t)outputs,         (int32_t)along->size->known,
                               (int32_t)along->stride, (int32_t)along->dilation, (int32_t)padding};
  }
  return is_small(IRC_INTS(extents[0], extents[1], extents[2]));
}

// Where the weights are, given the shape of their constant.
static bool match_weights(IrcTosaLayer *layer, IrcInts shape) {
  const irc_int8_layer *description = &layer->description;
  IrcTosaWeights *weights = &layer->weights;
  int64_t taps = (int64_t)description->y.taps * description->x.taps, channels = description->output_channels;

  // With one input channel, a depthwise convolution is a plain one.
  bool is_depthwise = layer->first->id == IRC_OP_TOSA_DEPTHWISE_CONV2D && description->input_channels > 1;
  layer->kind = is_depthwise ? IRC_DEPTHWISE_LAYER : IRC_CONVOLUTION_LAYER;
  if (is_depthwise && (channels != description->input_channels || taps > IRC_INT8_MOST_TAPS)) return false;
  if (layer->first->id == IRC_OP_TOSA_MATMUL && shape.items[0] != 1) return false;

  bool has_channels_last = layer->first->id == IRC_OP_TOSA_DEPTHWISE_CONV2D || layer->first->id == IRC_OP_TOSA_MATMUL;
  weights->depth = is_depthwise ? taps : taps * description->input_channels;
  weights->depth_step = has_channels_last ? channels : 1;
  weights->channel_step = has_channels_last ? 1 : weights->depth;
  return irc_element_count(weights->elements->type) == weights->depth * channels && weights_fit(weights, channels);
}

static bool match_product(IrcContext *ctx, IrcTosaLayer *layer) {
  static const irc_int8_axis ONE_PIXEL = {.inputs = 1, .outputs = 1, .taps = 1, .stride = 1, .dilation = 1};
  IrcOp *op = layer->first;
  IrcValue *weights = op->operands[1];
  layer->weights.elements = irc_tosa_constant(weights);
  if (!has_signed(layer->input, 8) || !has_signed(weights, 8) || !has_signed(irc_result(op), 32) ||
      !layer->weights.elements || !is_small(weights->type->shape) || !read_zero_points(ctx, layer))
    return false;

  irc_int8_layer *description = &layer->description;
  int64_t inputs = IRC_LAST(layer->input->type->shape), outputs = IRC_LAST(irc_result(op)->type->shape);
  bool is_dense = op->id == IRC_OP_TOSA_FULLY_CONNECTED || op->id == IRC_OP_TOSA_MATMUL;
  description->y = description->x = ONE_PIXEL;
  if (!is_small(IRC_INTS(inputs)) || (!is_dense && !match_window(ctx, layer)) ||
      !is_small(IRC_INTS(description->y.outputs, description->x.outputs, outputs)))
    return false;
  description->input_channels = (int32_t)inputs;
  description->output_channels = (int32_t)outputs;
  if (!match_weights(layer, weights->type->shape)) return false;

  if (op->id != IRC_OP_TOSA_MATMUL) {
    const IrcValue *bias = op->operands[IRC_TOSA_CONV2D_BIAS];
    return has_signed(bias, 32) && read_numbers(ctx, bias, (size_t)outputs, &layer->bias);
  }
  layer->bias = (IrcInts){IRC_NEW_ARRAY(&ctx->scratch, int64_t, (size_t)outputs), (size_t)outputs, 0};
  return true;
}

// What follows it.

// The one op that takes the result, perhaps through a cast to a vaguer type, if it is of that kind.
static IrcOp *only_user(const IrcOp *op, unsigned id) {
  const IrcValue *value = irc_result(op);
  IrcOp *user = irc_has_one_use(value) && !irc_use_index(value->first_use) ? value->first_use->user : NULL;
  if (!user || user->block != op->block) return NULL;
  return user->id == id ? user : user->id == IRC_OP_TENSOR_CAST ? only_user(user, id) : NULL;
}

static bool match_rescale(IrcContext *ctx, IrcTosaLayer *layer) {
  const IrcOp *op = layer->last;
  size_t channels = (size_t)layer->description.output_channels;
  int64_t input_zero, output_zero;
  if (!has_signed(irc_result(op), 8) || irc_tosa_rescale_input_unsigned(op) || irc_tosa_rescale_output_unsigned(op) ||
      !read_byte(ctx, irc_tosa_rescale_input_zp(op), &input_zero) || input_zero ||
      !read_byte(ctx, irc_tosa_rescale_output_zp(op), &output_zero) ||
      !read_numbers(ctx, irc_tosa_rescale_multiplier(op), channels, &layer->multipliers) ||
      !read_numbers(ctx, irc_tosa_rescale_shift(op), channels, &layer->shifts))
    return false;

  bool rounds_twice = irc_tosa_rescale_rounding_mode(op) == IRC_TOSA_ROUNDING_MODE_DOUBLE_ROUND;
  irc_int8_rounding *rounding = &layer->description.rounding;
  *rounding = (irc_int8_rounding){rounds_twice ? IRC_INT8_NUDGE : 0, (int32_t)output_zero, INT8_MIN, INT8_MAX, true};
  for (size_t i = 0; i < channels; i++) {
    int64_t multiplier = layer->multipliers.items[i], *shift = &layer->shifts.items[i];
    if (*shift < 0 || *shift > MOST_SHIFT) return false;

    // A dead channel gives the zero point whatever its shift, and should not slow the others.
    if (!multiplier && *shift < IRC_INT8_SHIFT) *shift = IRC_INT8_SHIFT;
    if (multiplier < 0 || *shift < IRC_INT8_SHIFT) rounding->is_usual = false;
  }
  return true;
}

static void match_clamp(IrcTosaLayer *layer) {
  IrcOp *clamp = only_user(layer->last, IRC_OP_TOSA_CLAMP);
  if (!clamp || irc_result(clamp)->type->element != irc_result(layer->last)->type->element) return;

  // The bounds may differ from the elements in signedness.
  layer->description.rounding.least = signed_byte((unsigned char)irc_attr_int(irc_tosa_clamp_min_val(clamp)));
  layer->description.rounding.most = signed_byte((unsigned char)irc_attr_int(irc_tosa_clamp_max_val(clamp)));
  layer->last = clamp;
}

// Pools.

static bool match_max_pool(IrcContext *ctx, IrcTosaLayer *layer) {
  irc_int8_layer *description = &layer->description;
  layer->kind = IRC_MAX_POOL_LAYER;
  description->zero_point = INT8_MIN;  // Padding with that changes nothing.
  if (!has_signed(layer->input, 8) || !has_signed(irc_result(layer->first), 8) || !match_window(ctx, layer))
    return false;

  description->input_channels = description->output_channels = (int32_t)IRC_LAST(layer->input->type->shape);
  return (int64_t)description->y.taps * description->x.taps <= IRC_INT8_MOST_TAPS;
}

bool irc_tosa_match_layer(IrcContext *ctx, IrcOp *op, IrcTosaLayer *layer) {
  bool is_product = op->id == IRC_OP_TOSA_CONV2D || op->id == IRC_OP_TOSA_DEPTHWISE_CONV2D ||
                    op->id == IRC_OP_TOSA_MATMUL || op->id == IRC_OP_TOSA_FULLY_CONNECTED;
  if (!is_product && op->id != IRC_OP_TOSA_MAX_POOL2D) return false;

  *layer = (IrcTosaLayer){.first = op, .last = op, .input = op->operands[0]};
  if (!is_product) return match_max_pool(ctx, layer);

  layer->last = only_user(op, IRC_OP_TOSA_RESCALE);
  if (!layer->last || !match_product(ctx, layer) || !match_rescale(ctx, layer)) return false;
  match_clamp(layer);
  return true;
}
