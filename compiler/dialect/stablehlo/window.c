#include "compiler/dialect/stablehlo/window.h"

#include "compiler/dialect/stablehlo_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/diagnostic.h"

// Products of these with each other, and with a window's position, then cannot overflow.
enum { LARGEST_NUMBER = INT32_MAX };

// The attribute of that name, which has a positive number for each dimension. They are ones if the op lacks it.
static IrcInts positive_numbers(IrcLoopSpace *space, const char *name, size_t count) {
  const IrcAttr *attr = irc_find_attr(space->op, name);
  IrcInts numbers = attr ? irc_attr_ints(attr) : (IrcInts){0};
  while (!attr && numbers.count < count) IRC_PUSH(&space->ctx->scratch, &numbers, 1);

  if (numbers.count != count)
    irc_loops_error(space, "needs an entry in '%s' for each dimension of its window: expected %zu, got %zu", name,
                    count, numbers.count);
  for (size_t i = 0; i < numbers.count; i++)
    if (numbers.items[i] <= 0 || numbers.items[i] > LARGEST_NUMBER)
      irc_loops_error(space, "has %lld in '%s', which is not from 1 to %d", (long long)numbers.items[i], name,
                      LARGEST_NUMBER);
  return numbers;
}

static bool holds_padding(const IrcType *type, size_t count) {
  return irc_is_integer(type->element) && irc_ints_equal(type->shape, IRC_INTS((int64_t)count, 2));
}

static void refuse_padding(IrcLoopSpace *space, const IrcType *type, size_t count) {
  irc_loops_error(space, "needs its padding to be %zux2 integers, but got %s", count, irc_type_text(space->ctx, type));
}

static void read_padding_operand(IrcLoopSpace *space, IrcWindow window, IrcValue *padding) {
  if (!holds_padding(padding->type, window.count)) refuse_padding(space, padding->type, window.count);
  for (size_t i = 0; i < window.count; i++) {
    window.items[i].low = irc_element_size(space, padding, 2 * i);
    window.items[i].high = irc_element_size(space, padding, 2 * i + 1);
  }
}

static const IrcSize *padding_at(IrcLoopSpace *space, IrcInts numbers, size_t position) {
  int64_t number = numbers.count ? numbers.items[position] : 0;
  if (number < -LARGEST_NUMBER || number > LARGEST_NUMBER)
    irc_loops_error(space, "has a padding of %lld, which is more than %d either way", (long long)number,
                    LARGEST_NUMBER);
  return irc_constant_size(space, number);
}

static void read_padding_attr(IrcLoopSpace *space, IrcWindow window, const IrcAttr *padding) {
  IrcInts numbers = {0};
  if (padding && holds_padding(padding->type, window.count)) numbers = irc_dense_ints(&space->ctx->scratch, padding);
  else if (padding) refuse_padding(space, padding->type, window.count);

  for (size_t i = 0; i < window.count; i++) {
    window.items[i].low = padding_at(space, numbers, 2 * i);
    window.items[i].high = padding_at(space, numbers, 2 * i + 1);
  }
}

// The names of the attributes that differ between ops.
static IrcWindow strided_window(IrcLoopSpace *space, size_t count, const char *base_dilations_name,
                                const char *dilations_name) {
  IrcInts strides = positive_numbers(space, "window_strides", count);
  IrcInts base_dilations = positive_numbers(space, base_dilations_name, count);
  IrcInts dilations = positive_numbers(space, dilations_name, count);

  IrcWindow window = {0};
  for (size_t i = 0; irc_loops_are_known(space) && i < count; i++)
    IRC_PUSH(&space->ctx->scratch, &window,
             (IrcWindowDim){.dim = i,
                            .stride = strides.items[i],
                            .base_dilation = base_dilations.items[i],
                            .dilation = dilations.items[i]});
  return window;
}

static IrcWindow convolution_window(IrcLoopSpace *space) {
  const IrcAttr *layouts = irc_stablehlo_convolution_dimension_numbers(space->op);
  IrcInts input_dims = irc_stablehlo_conv_attr_input_spatial_dimensions(layouts);
  IrcInts kernel_dims = irc_stablehlo_conv_attr_kernel_spatial_dimensions(layouts);

  IrcWindow window = strided_window(space, input_dims.count, "lhs_dilation", "rhs_dilation");
  for (size_t i = 0; i < window.count; i++) {
    window.items[i].dim = (size_t)input_dims.items[i];
    window.items[i].size = irc_dim_size(space, irc_stablehlo_convolution_rhs(space->op), (size_t)kernel_dims.items[i]);
  }
  return window;
}

static IrcWindow pooling_window(IrcLoopSpace *space) {
  size_t rank = irc_type_rank(space->op->operands[0]->type);
  IrcInts sizes = positive_numbers(space, "window_dimensions", rank);

  IrcWindow window = strided_window(space, rank, "base_dilations", "window_dilations");
  for (size_t i = 0; i < window.count; i++) window.items[i].size = irc_constant_size(space, sizes.items[i]);
  return window;
}

IrcWindow irc_window_of(IrcLoopSpace *space) {
  const IrcOp *op = space->op;
  bool is_dynamic = op->id == IRC_OP_STABLEHLO_DYNAMIC_CONV;
  IrcWindow window =
      (is_dynamic || op->id == IRC_OP_STABLEHLO_CONVOLUTION ? convolution_window : pooling_window)(space);

  if (is_dynamic) read_padding_operand(space, window, irc_stablehlo_dynamic_conv_dynamic_padding(op));
  else read_padding_attr(space, window, irc_find_attr(op, "padding"));
  return irc_loops_are_known(space) ? window : (IrcWindow){0};
}

static const IrcSize *at_least_zero(IrcLoopSpace *space, const IrcSize *size) {
  return irc_larger_size(space, size, irc_constant_size(space, 0));
}

const IrcSize *irc_dilated_size(IrcLoopSpace *space, const IrcSize *count, int64_t dilation) {
  if (dilation == 1) return count;
  const IrcSize *spread = irc_multiply_sizes(space, count, irc_constant_size(space, dilation));
  return at_least_zero(space, irc_add_sizes(space, spread, irc_constant_size(space, 1 - dilation)));
}

const IrcSize *irc_window_count(IrcLoopSpace *space, const IrcWindowDim *window) {
  const IrcSize *input = irc_dim_size(space, space->op->operands[0], window->dim);
  const IrcSize *padding = irc_add_sizes(space, window->low, window->high);
  const IrcSize *padded = irc_add_sizes(space, irc_dilated_size(space, input, window->base_dilation), padding);
  if (padded->known == 0) return padded;

  const IrcSize *extent = irc_dilated_size(space, window->size, window->dilation);
  const IrcSize *room = irc_add_sizes(space, padded, irc_multiply_sizes(space, extent, irc_constant_size(space, -1)));
  const IrcSize *stride = irc_constant_size(space, window->stride);
  return irc_divide_sizes(space, at_least_zero(space, irc_add_sizes(space, room, stride)), stride);
}
