// Packs the constants of an int8 layer, and builds its routine. Once that is on memrefs, it becomes a kernel.
#include "compiler/lower/tosa/layers.h"

#include <inttypes.h>

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/tosa/lowering.h"
#include "compiler/transform/linalg/byte_packing.h"
#include "compiler/transform/outline.h"
#include "compiler/transform/overlap.h"

static const struct {
  const char *function, *kernel, *computes;
} KINDS[IRC_LAYER_KINDS] = {
    [IRC_CONVOLUTION_LAYER] = {"irc_int8_convolve", "convolution", "convolution"},
    [IRC_DEPTHWISE_LAYER] = {"irc_int8_depthwise", "depthwise", "depthwise convolution"},
    [IRC_MAX_POOL_LAYER] = {"irc_int8_max_pool", "pool", "max pool"},
};

enum { DESCRIPTION_WORDS = sizeof(irc_int8_layer) / sizeof(int32_t) };

// Constants.

static IrcValue *named_constant(IrcBuilder *b, const char *name, const IrcAttr *elements) {
  IrcValue *constant = irc_arith_constant(b, elements);
  irc_set_name(constant, irc_str(name));
  return constant;
}

static IrcValue *constant_words(IrcBuilder *b, const char *name, IrcInts words) {
  const IrcType *type = irc_tensor_type(b->ctx, IRC_INTS((int64_t)words.count), irc_i32_type(b->ctx));
  return named_constant(b, name, irc_dense_ints_attr(b->ctx, type, words));
}

IrcValue *irc_describe_int8_layer(IrcBuilder *b, const irc_int8_layer *description) {
  int32_t words[DESCRIPTION_WORDS];
  memcpy(words, description, sizeof words);

  IrcInts numbers = {0};
  for (size_t i = 0; i < DESCRIPTION_WORDS; i++) IRC_PUSH(&b->ctx->scratch, &numbers, words[i]);
  return constant_words(b, "layer", numbers);
}

static const IrcAttr *elements_of(IrcContext *ctx, const IrcValue *array) {
  const IrcOp *get = irc_defined_by(array, IRC_OP_MEMREF_GET_GLOBAL);
  if (!get) return irc_constant_of(array);
  return irc_memref_global_initial_value(irc_lookup_symbol(ctx, get, irc_memref_get_global_name(get)));
}

// IRC_LAYER_KINDS for any other op.
static IrcTosaLayerKind kind_of(const IrcOp *op) {
  if (op->id != IRC_OP_LOW_ROUTINE || op->operand_count <= IRC_LAYER_ROW_COUNT) return IRC_LAYER_KINDS;
  IrcTosaLayerKind kind = IRC_CONVOLUTION_LAYER;
  while (kind < IRC_LAYER_KINDS && !irc_str_is(irc_low_routine_function(op), KINDS[kind].function)) kind++;
  return kind;
}

bool irc_read_int8_layer(IrcContext *ctx, const IrcOp *op, irc_int8_layer *description) {
  if (kind_of(op) == IRC_LAYER_KINDS) return false;
  const IrcAttr *elements = elements_of(ctx, op->operands[IRC_LAYER_DESCRIPTION]);
  if (!irc_attr_is(elements, IRC_ATTR_DENSE) || elements->bytes.length != sizeof *description) return false;

  int32_t words[DESCRIPTION_WORDS];
  IrcInts numbers = irc_dense_ints(&ctx->scratch, elements);
  for (size_t i = 0; i < DESCRIPTION_WORDS; i++) words[i] = (int32_t)numbers.items[i];
  memcpy(description, words, sizeof words);
  return true;
}

static bool is_depthwise(const IrcTosaLayer *layer) { return layer->kind == IRC_DEPTHWISE_LAYER; }

// Also sums each channel.
static IrcValue *pack_weights(IrcBuilder *b, const IrcTosaLayer *layer, int64_t *sums) {
  IrcContext *ctx = b->ctx;
  int64_t depth = layer->weights.depth, channels = layer->description.output_channels;
  IrcBytePacking packing = {(depth + IRC_QUAD - 1) / IRC_QUAD, channels};
  int64_t size = is_depthwise(layer) ? depth * channels : irc_packed_bytes(packing);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, (size_t)size);

  for (int64_t channel = 0; channel < channels; channel++) {
    for (int64_t k = 0; k < depth; k++) {
      int64_t weight = irc_tosa_weight(&layer->weights, k, channel);
      bytes[is_depthwise(layer) ? k * channels + channel : irc_packed_position(packing, k, channel)] = (char)weight;
      sums[channel] += weight;
    }
  }

  const IrcType *type = irc_tensor_type(ctx, IRC_INTS(size), irc_i8_type(ctx));
  return named_constant(b, "weights", irc_dense_attr(ctx, type, irc_str_n(bytes, (size_t)size)));
}

static IrcValue *build_tables(IrcBuilder *b, const IrcTosaLayer *layer, const int64_t *weight_sums) {
  size_t channels = (size_t)layer->description.output_channels;
  size_t count = is_depthwise(layer) ? IRC_INT8_WEIGHT_SUMS * channels
                                     : IRC_INT8_TABLES * channels + IRC_PACKING_SLACK / sizeof(int32_t);
  int64_t *words = IRC_NEW_ARRAY(&b->ctx->scratch, int64_t, count);

  for (size_t channel = 0; channel < channels; channel++) {
    int64_t *column = words + channel;
    column[IRC_INT8_BIAS * channels] = layer->bias.items[channel];
    column[IRC_INT8_MULTIPLIERS * channels] = layer->multipliers.items[channel];
    column[IRC_INT8_SHIFTS * channels] = layer->shifts.items[channel] - IRC_INT8_SHIFT;
    if (is_depthwise(layer)) continue;

    // Sums wrap, so the order of their terms does not matter.
    column[IRC_INT8_BIAS * channels] -= layer->description.zero_point * weight_sums[channel];
    column[IRC_INT8_WEIGHT_SUMS * channels] = weight_sums[channel];
  }
  return constant_words(b, "channels", (IrcInts){words, count, 0});
}

// The routine.

// Refining shapes leaves casts behind.
static bool is_needed(IrcValue *value) {
  while (value->first_use) {
    IrcOp *user = value->first_use->user;
    if (user->id != IRC_OP_TENSOR_CAST || is_needed(irc_result(user))) return true;
    irc_op_erase(user);
  }
  return false;
}

// Erases the ops that lead from the layer's input to `value`, as far as nothing else needs them.
static void erase_back_to(const IrcValue *input, IrcValue *value) {
  while (value != input && !is_needed(value)) {
    IrcOp *op = value->owner.op;
    value = op->operands[0];
    irc_op_erase(op);
  }
}

IrcStatus irc_tosa_lower_layer(IrcBuilder *b, const IrcTosaLayer *layer) {
  IrcContext *ctx = b->ctx;
  IrcOp *last = layer->last;
  IrcLoopSpace space = irc_loop_space(ctx, layer->first);
  IrcValues sizes = irc_tosa_result_sizes(b, &space);

  // A row is all but the channels, and the pixels of an image's width.
  IrcValue *rows = sizes.items[0], *first_row = irc_const_index(b, 0);
  if (layer->first->id != IRC_OP_TOSA_FULLY_CONNECTED) rows = irc_multiply_indices(b, rows, sizes.items[1]);

  IrcValue *description = irc_describe_int8_layer(b, &layer->description);
  IrcValues arguments = irc_values_copy(ctx, IRC_VALUES(description, layer->input, first_row, rows));
  if (layer->kind != IRC_MAX_POOL_LAYER) {
    int64_t *sums = IRC_NEW_ARRAY(&ctx->scratch, int64_t, (size_t)layer->description.output_channels);
    IRC_PUSH(&ctx->scratch, &arguments, pack_weights(b, layer, sums));
    IRC_PUSH(&ctx->scratch, &arguments, build_tables(b, layer, sums));
  }

  IrcValue *empty = irc_hlo_empty(b, sizes, irc_result(last)->type->element);
  IrcOp *routine =
      irc_low_routine(b, arguments, IRC_VALUES(empty), irc_str(KINDS[layer->kind].function), IRC_TYPES(empty->type));

  IrcValue *before_last = last->operands[0];
  IrcBuilder at_last = irc_builder_before(ctx, last);
  IRC_TRY(irc_hlo_lowered_to(&at_last, last, irc_results(routine)));
  erase_back_to(layer->input, before_last);
  return IRC_OK;
}

// Kernels.

static IrcLayer summarize(IrcContext *ctx, const IrcOp *routine, const irc_int8_layer *layer) {
  IrcArena *arena = &ctx->scratch;
  IrcTosaLayerKind kind = kind_of(routine);
  bool is_pool = kind == IRC_MAX_POOL_LAYER, is_streamed = layer->input_ring || layer->output_ring;
  const char *computes = irc_format(arena, "%s %dx%d%s%s", KINDS[kind].computes, layer->y.taps, layer->x.taps,
                                    is_pool ? "" : ", rescale", is_streamed ? ", by rows" : "");
  const char *shapes = irc_format(arena, "i8[%d,%d,%d] -> i8[%d,%d,%d]", layer->y.inputs, layer->x.inputs,
                                  layer->input_channels, layer->y.outputs, layer->x.outputs, layer->output_channels);

  int64_t rows,
      depth = (int64_t)layer->y.taps * layer->x.taps * (kind == IRC_CONVOLUTION_LAYER ? layer->input_channels : 1);
  int64_t row_work = (is_pool ? 1 : 2) * depth * layer->x.outputs * layer->output_channels;
  bool is_known =
      irc_match_int(routine->operands[IRC_LAYER_ROW_COUNT], &rows) && row_work > 0 && rows < INT64_MAX / row_work;

  // A profile adds up the calls. A report has each once.
  if (is_streamed && !ctx->profiles) rows = layer->y.outputs;
  return (IrcLayer){irc_str(computes), irc_str(shapes), is_known ? rows * row_work : IRC_DYNAMIC};
}

static void outline(IrcContext *ctx, IrcOp *routine, const irc_int8_layer *layer, IrcTable *kernels) {
  static const char *const NAMES[] = {"layer", "in", "first_row", "row_count", "weights", "channels"};
  IrcBuilder b = irc_builder_before(ctx, routine);
  IrcValues arguments = irc_values_copy(ctx, irc_operands(routine));
  for (size_t i = 0; i < arguments.count; i++) {
    if (irc_is_memref(arguments.items[i]->type)) arguments.items[i] = irc_first_element(&b, arguments.items[i]);
    const char *name = i + 1 < arguments.count && i < IRC_COUNT(NAMES) ? NAMES[i] : "out";
    if (!irc_constant_of(arguments.items[i])) irc_set_name(arguments.items[i], irc_str(name));
  }

  IrcBuilder kernel = irc_begin_kernel(&b);
  IrcOp *call = irc_low_call(&kernel, arguments, irc_low_routine_function(routine), IRC_NO_TYPES);
  IrcKernelSource source = {KINDS[kind_of(routine)].kernel, .summary = summarize(ctx, routine, layer)};

  // Only layers that its comment is true of may share a kernel.
  const IrcAttr *summary = irc_string_attr(ctx, irc_str(irc_layer_summary(ctx, source.summary)));
  call->discardable = irc_dictionary_with(ctx, NULL, IRC_KERNEL_ATTR, summary);
  irc_call_kernel(&b, &kernel, source, kernels);
  irc_op_erase(routine);
}

IrcStatus irc_outline_layers(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_LOW_ROUTINE)) return IRC_OK;
  IrcArena arena = irc_arena(ctx->heap);
  IrcTable kernels = {.arena = &arena};
  IrcOps routines = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LOW_ROUTINE && !op->result_count) IRC_PUSH(&arena, &routines, op);
  }

  for (size_t i = 0; i < routines.count; i++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    irc_int8_layer layer;
    if (irc_read_int8_layer(ctx, routines.items[i], &layer)) outline(ctx, routines.items[i], &layer, &kernels);
    irc_arena_release(&ctx->scratch, mark);
  }
  irc_arena_free(&arena);
  return IRC_OK;
}
