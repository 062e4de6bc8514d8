// The ops that move elements.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/slices.h"
#include "compiler/lower/tosa/lowering.h"

static IrcValues result_sizes(IrcBuilder *b, const IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  return irc_tosa_result_sizes(b, &space);
}

// The elements of an operand and of the result may differ in signedness.
static IrcValue *with_result_element(IrcBuilder *b, const IrcOp *op, IrcValue *tensor) {
  return irc_tosa_convert(b, tensor, irc_result(op)->type->element);
}

static IrcStatus moved_to(IrcBuilder *b, IrcOp *op, IrcValue *tensor) {
  return irc_hlo_lowered_to(b, op, IRC_VALUES(with_result_element(b, op, tensor)));
}

static IrcStatus lower_identity(IrcBuilder *b, IrcOp *op) { return moved_to(b, op, irc_tosa_identity_input1(op)); }

static IrcStatus lower_reshape(IrcBuilder *b, IrcOp *op) {
  return moved_to(b, op, irc_hlo_reshape(b, irc_tosa_reshape_input1(op), result_sizes(b, op)));
}

static IrcStatus lower_concat(IrcBuilder *b, IrcOp *op) {
  IrcValues inputs = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < inputs.count; i++) inputs.items[i] = with_result_element(b, op, inputs.items[i]);
  return moved_to(b, op, irc_tensor_concat(b, inputs, irc_tosa_concat_axis(op), irc_result(op)->type));
}

static IrcStatus lower_pad(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcValue *input = irc_tosa_pad_input1(op);
  size_t rank = irc_type_rank(input->type);
  const IrcSize **padding = irc_tosa_extents(&space, irc_tosa_pad_padding(op), 2 * rank, "padding");

  IrcWindow window = {0};
  for (size_t dim = 0; dim < rank; dim++)
    IRC_PUSH(&b->ctx->scratch, &window,
             (IrcWindowDim){dim, .low = padding[2 * dim], .high = padding[2 * dim + 1], .base_dilation = 1});

  IrcValue *scalar = irc_hlo_convert(b, irc_hlo_unbox(b, irc_tosa_pad_pad_const(op)), input->type->element);
  return moved_to(b, op, irc_hlo_pad_for_window(b, window, input, scalar));
}

static IrcStatus lower_slice(IrcBuilder *b, IrcOp *op) {
  IrcValue *input = irc_tosa_slice_input1(op);
  IrcHloSlice slice = irc_hlo_whole_slice(b, input);
  slice.offsets = irc_hlo_indices(b, irc_tosa_slice_start(op));
  slice.sizes = result_sizes(b, op);
  return moved_to(b, op, irc_hlo_extract_slice(b, &slice));
}

// `data` is the op.
static IrcValue *reversed_element(IrcBuilder *b, IrcValues indices, const void *data) {
  IrcValue *input = irc_tosa_reverse_input1(data);
  size_t axis = (size_t)irc_tosa_reverse_axis(data);
  IrcValue *size = irc_size_of_dim(b, input, axis);
  IrcValue *last = irc_subtract_indices(b, size, irc_const_index(b, 1));

  IrcValues place = irc_values_copy(b->ctx, indices);
  place.items[axis] = irc_subtract_indices(b, last, place.items[axis]);
  return irc_hlo_extract(b, input, place);
}

static IrcStatus lower_reverse(IrcBuilder *b, IrcOp *op) {
  IrcValue *input = irc_tosa_reverse_input1(op);
  IrcValues sizes = result_sizes(b, op);
  return moved_to(b, op, irc_hlo_generate(b, sizes, input->type->element, IRC_VALUES(input), reversed_element, op));
}

// A broadcast to [multiple, size, multiple, size, ...], which is then reshaped. Multiples of 1 are left out.
static IrcStatus lower_tile(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValue *input = irc_tosa_tile_input1(op);
  IrcValues multiples = irc_hlo_indices(b, irc_tosa_tile_multiples(op)), sizes = {0};
  IrcAffines subscripts = {0};
  for (size_t dim = 0; dim < multiples.count; dim++) {
    if (!irc_is_int_constant(multiples.items[dim], 1)) IRC_PUSH(&ctx->scratch, &sizes, multiples.items[dim]);
    IRC_PUSH(&ctx->scratch, &subscripts, irc_affine_dim(ctx, sizes.count));
    IrcValue *size = irc_size_of_dim(b, input, dim);
    IRC_PUSH(&ctx->scratch, &sizes, size);
  }
  if (sizes.count > IRC_MAX_RANK) return irc_op_error(ctx, op, "cannot be compiled: it repeats too many dimensions");

  IrcValue *empty = irc_hlo_empty(b, sizes, input->type->element);
  IrcValue *repeated = irc_gather_into(b, input, irc_map_attr(ctx, sizes.count, 0, subscripts), empty);
  return moved_to(b, op, irc_hlo_reshape(b, repeated, result_sizes(b, op)));
}

// Gathers and scatters.

enum { BATCH, ROW, CHANNEL };

static IrcStatus lower_gather(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValue *values = irc_tosa_gather_values(op);
  IrcValue *empty = irc_hlo_empty(b, result_sizes(b, op), values->type->element);
  IrcAttrs maps = IRC_ATTRS(irc_map_attr(ctx, IRC_TOSA_BATCHED_RANK, 0, irc_tosa_loops(ctx, BATCH, 2)),
                            irc_identity_map(ctx, IRC_TOSA_BATCHED_RANK));

  IrcBuilder body;
  IrcValue *index = irc_begin_update(b, IRC_VALUES(irc_tosa_gather_indices(op)), empty, maps, &body).items[0];
  IrcValue *batch = irc_linalg_index(&body, BATCH), *row = irc_hlo_to_index(&body, index);
  IrcValue *channel = irc_linalg_index(&body, CHANNEL);
  return moved_to(b, op, irc_end_update(&body, irc_tensor_extract(&body, values, IRC_VALUES(batch, row, channel))));
}

static IrcStatus lower_scatter(IrcBuilder *b, IrcOp *op) {
  IrcValue *updates = with_result_element(b, op, irc_tosa_scatter_input(op));
  IrcValue *values = with_result_element(b, op, irc_tosa_scatter_values_in(op));
  IrcValues sizes = irc_sizes_of(b, updates);

  IrcHloNest nest = irc_hlo_nest(b, IRC_VALUES(values));
  IrcValues place = irc_hlo_enter_ranges(&nest, irc_values_slice(sizes, BATCH, 2));
  IrcValue *row = irc_hlo_to_index(&nest.b, irc_tensor_extract(&nest.b, irc_tosa_scatter_indices(op), place));
  IrcValue *channel = irc_hlo_enter_range(&nest, sizes.items[CHANNEL]);

  IrcValue *element = irc_tensor_extract(&nest.b, updates, IRC_VALUES(place.items[BATCH], place.items[ROW], channel));
  irc_hlo_insert_each(&nest.b, IRC_VALUES(element), nest.carried, IRC_VALUES(place.items[BATCH], row, channel));
  return irc_hlo_lowered_to(b, op, irc_hlo_leave_to(&nest, 0));
}

IrcHloLowerings irc_tosa_layout_lowerings = {
    [IRC_OP_TOSA_IDENTITY] = lower_identity, [IRC_OP_TOSA_RESHAPE] = lower_reshape,
    [IRC_OP_TOSA_CONCAT] = lower_concat,     [IRC_OP_TOSA_PAD] = lower_pad,
    [IRC_OP_TOSA_SLICE] = lower_slice,       [IRC_OP_TOSA_REVERSE] = lower_reverse,
    [IRC_OP_TOSA_TILE] = lower_tile,         [IRC_OP_TOSA_GATHER] = lower_gather,
    [IRC_OP_TOSA_SCATTER] = lower_scatter,
};
