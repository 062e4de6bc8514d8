// Slices, their updates, and padding. The static and dynamic forms share their code: every number is a value of type
// index, and the arithmetic on them folds as it is built.
#include "compiler/lower/stablehlo/slices.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"

static IrcValue *larger(IrcBuilder *b, IrcValue *x, IrcValue *y) { return irc_hlo_fold(b, irc_arith_maxsi(b, x, y)); }
static IrcValue *smaller(IrcBuilder *b, IrcValue *x, IrcValue *y) { return irc_hlo_fold(b, irc_arith_minsi(b, x, y)); }
static IrcValue *at_least(IrcBuilder *b, IrcValue *x, int64_t least) { return larger(b, x, irc_const_index(b, least)); }

// How many of 0, `step`, 2 * `step`... are below `length`. `step` is positive.
static IrcValue *steps_within(IrcBuilder *b, IrcValue *length, IrcValue *step) {
  length = at_least(b, length, 0);
  return irc_is_int_constant(step, 1) ? length : irc_hlo_fold(b, irc_arith_ceildivui(b, length, step));
}

// From the first of `count` elements that are `step` apart to just past the last.
static IrcValue *span_of(IrcBuilder *b, IrcValue *count, IrcValue *step) {
  if (irc_is_int_constant(step, 1)) return count;
  IrcValue *one = irc_const_index(b, 1);
  IrcValue *last = irc_multiply_indices(b, irc_subtract_indices(b, count, one), step);
  return at_least(b, irc_add_indices(b, last, one), 0);
}

static IrcValues constant_indices(IrcBuilder *b, IrcInts numbers) {
  return irc_mixed_values(b, numbers, IRC_NO_VALUES);
}

static IrcValues repeated_index(IrcBuilder *b, int64_t number, size_t count) {
  IrcValues indices = {0};
  while (indices.count < count) IRC_PUSH(&b->ctx->scratch, &indices, irc_const_index(b, number));
  return indices;
}

// Slices.

IrcHloSlice irc_hlo_whole_slice(IrcBuilder *b, IrcValue *whole) {
  IrcHloSlice slice = {whole, .sizes = irc_sizes_of(b, whole)};
  slice.offsets = repeated_index(b, 0, slice.sizes.count);
  slice.strides = repeated_index(b, 1, slice.sizes.count);
  return slice;
}

static void add_range(IrcContext *ctx, IrcHloSlice *slice, IrcValue *offset, IrcValue *size, IrcValue *stride) {
  IRC_PUSH(&ctx->scratch, &slice->offsets, offset);
  IRC_PUSH(&ctx->scratch, &slice->sizes, size);
  IRC_PUSH(&ctx->scratch, &slice->strides, stride);
}

static const IrcType *type_of_slice(IrcContext *ctx, const IrcHloSlice *slice) {
  return irc_hlo_sized_type(ctx, slice->sizes, slice->whole->type->element);
}

static IrcValue *slice_element(IrcBuilder *b, IrcValues indices, const void *data) {
  const IrcHloSlice *slice = data;
  IrcValues place = {0};
  for (size_t dim = 0; dim < indices.count; dim++) {
    IrcValue *distance = irc_multiply_indices(b, indices.items[dim], slice->strides.items[dim]);
    IRC_PUSH(&b->ctx->scratch, &place, irc_add_indices(b, slice->offsets.items[dim], distance));
  }
  return irc_hlo_extract(b, slice->whole, place);
}

// The operands and attributes of a tensor op that slices.
typedef struct {
  IrcValues offsets, sizes, strides;
  IrcInts static_offsets, static_sizes, static_strides;
} SliceLists;

static SliceLists lists_of(IrcContext *ctx, const IrcHloSlice *slice) {
  return (SliceLists){irc_hlo_dynamic_values(ctx, slice->offsets), irc_hlo_dynamic_values(ctx, slice->sizes),
                      irc_hlo_dynamic_values(ctx, slice->strides), irc_hlo_static_values(ctx, slice->offsets),
                      irc_hlo_static_values(ctx, slice->sizes),    irc_hlo_static_values(ctx, slice->strides)};
}

// Then the slice is empty, whatever its dynamic sizes are, and the tensor ops would refuse its offset.
static bool starts_outside(IrcContext *ctx, const IrcHloSlice *slice) {
  IrcInts shape = slice->whole->type->shape, offsets = irc_hlo_static_values(ctx, slice->offsets);
  for (size_t dim = 0; dim < shape.count; dim++)
    if (shape.items[dim] != IRC_DYNAMIC && offsets.items[dim] >= shape.items[dim]) return true;
  return false;
}

static bool is_empty(IrcContext *ctx, const IrcHloSlice *slice) {
  return !irc_element_count(type_of_slice(ctx, slice)) || starts_outside(ctx, slice);
}

IrcValue *irc_hlo_extract_slice(IrcBuilder *b, const IrcHloSlice *slice) {
  const IrcType *type = type_of_slice(b->ctx, slice);
  if (is_empty(b->ctx, slice)) return irc_hlo_empty(b, slice->sizes, type->element);

  SliceLists l = lists_of(b->ctx, slice);
  if (irc_element_count(type) == 1 ||
      (!l.offsets.count && irc_hlo_fits_box(type->shape, type->element, IRC_VALUES(slice->whole))))
    return irc_hlo_generate(b, slice->sizes, type->element, IRC_VALUES(slice->whole), slice_element, slice);
  return irc_hlo_fold(b, irc_tensor_extract_slice(b, slice->whole, l.offsets, l.sizes, l.strides, l.static_offsets,
                                                  l.static_sizes, l.static_strides, type));
}

IrcValue *irc_hlo_insert_slice(IrcBuilder *b, IrcValue *part, const IrcHloSlice *slice) {
  const IrcType *type = type_of_slice(b->ctx, slice);
  if (is_empty(b->ctx, slice)) return slice->whole;

  part = irc_hlo_cast(b, part, type);
  if (irc_has_static_shape(type) && type == slice->whole->type) return part;
  if (irc_element_count(type) == 1)
    return irc_tensor_insert(b, irc_hlo_element(b, part, 0), slice->whole, slice->offsets);

  SliceLists l = lists_of(b->ctx, slice);
  return irc_tensor_insert_slice(b, part, slice->whole, l.offsets, l.sizes, l.strides, l.static_offsets, l.static_sizes,
                                 l.static_strides);
}

static IrcStatus lower_slice(IrcBuilder *b, IrcOp *op) {
  IrcInts starts = irc_stablehlo_slice_start_indices(op), strides = irc_stablehlo_slice_strides(op);
  IrcHloSlice slice = {.whole = irc_stablehlo_slice_operand(op)};
  for (size_t dim = 0; dim < starts.count; dim++) {
    int64_t count =
        irc_hlo_slice_size(starts.items[dim], irc_stablehlo_slice_limit_indices(op).items[dim], strides.items[dim]);
    IrcValue *offset = irc_const_index(b, starts.items[dim]), *size = irc_const_index(b, count);
    add_range(b->ctx, &slice, offset, size, irc_const_index(b, count > 1 ? strides.items[dim] : 1));
  }
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_extract_slice(b, &slice)));
}

// The integer `start`, moved so that `span` elements from there lie inside the dimension.
static IrcValue *start_inside(IrcBuilder *b, IrcValue *whole, size_t dim, IrcValue *start, IrcValue *span) {
  IrcValue *room = irc_subtract_indices(b, irc_size_of_dim(b, whole, dim), span);
  return irc_hlo_clamped_index(b, start, at_least(b, room, 0));
}

static IrcHloSlice window_at(IrcBuilder *b, IrcValue *whole, IrcValues starts, IrcValues sizes) {
  IrcHloSlice slice = {.whole = whole};
  for (size_t dim = 0; dim < starts.count; dim++) {
    IrcValue *offset = start_inside(b, whole, dim, irc_hlo_unbox(b, starts.items[dim]), sizes.items[dim]);
    add_range(b->ctx, &slice, offset, sizes.items[dim], irc_const_index(b, 1));
  }
  return slice;
}

static IrcStatus lower_dynamic_slice(IrcBuilder *b, IrcOp *op) {
  IrcValues sizes = constant_indices(b, irc_stablehlo_dynamic_slice_slice_sizes(op));
  IrcHloSlice slice =
      window_at(b, irc_stablehlo_dynamic_slice_operand(op), irc_stablehlo_dynamic_slice_start_indices(op), sizes);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_extract_slice(b, &slice)));
}

static IrcStatus lower_dynamic_update_slice(IrcBuilder *b, IrcOp *op) {
  IrcValue *update = irc_stablehlo_dynamic_update_slice_update(op);
  IrcHloSlice slice = window_at(b, irc_stablehlo_dynamic_update_slice_operand(op),
                                irc_stablehlo_dynamic_update_slice_start_indices(op), irc_sizes_of(b, update));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_insert_slice(b, update, &slice)));
}

// JAX writes a limit as the start plus a size, which may be a constant where the start is not.
static IrcValue *distance_between(IrcBuilder *b, IrcValue *start, IrcValue *limit) {
  const IrcOp *sum = irc_defined_by(limit, IRC_OP_ARITH_ADDI);
  if (sum && irc_arith_addi_lhs(sum) == start) return irc_hlo_to_index(b, irc_arith_addi_rhs(sum));

  IrcValue *from = irc_hlo_to_index(b, start);
  return irc_hlo_fold(b, irc_arith_subi(b, irc_hlo_to_index(b, limit), from));
}

static IrcStatus lower_real_dynamic_slice(IrcBuilder *b, IrcOp *op) {
  IrcInts declared = irc_result(op)->type->shape;
  IrcValues strides = irc_hlo_indices(b, irc_stablehlo_real_dynamic_slice_strides(op));
  IrcHloSlice slice = {.whole = irc_stablehlo_real_dynamic_slice_operand(op)};
  for (size_t dim = 0; dim < declared.count; dim++) {
    IrcValue *start = irc_hlo_element(b, irc_stablehlo_real_dynamic_slice_start_indices(op), dim);
    IrcValue *limit = irc_hlo_element(b, irc_stablehlo_real_dynamic_slice_limit_indices(op), dim);
    IrcValue *stride = at_least(b, strides.items[dim], 1);
    IrcValue *size = declared.items[dim] == IRC_DYNAMIC ? steps_within(b, distance_between(b, start, limit), stride)
                                                        : irc_const_index(b, declared.items[dim]);

    IrcValue *span = span_of(b, size, stride);
    int64_t needed, available = slice.whole->type->shape.items[dim];
    if (irc_match_int(span, &needed) && available != IRC_DYNAMIC && needed > available)
      return irc_op_error(b->ctx, op, "cannot fit %lld elements in dimension %zu of %s", (long long)needed, dim,
                          irc_type_text(b->ctx, slice.whole->type));
    add_range(b->ctx, &slice, start_inside(b, slice.whole, dim, start, span), size, stride);
  }
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_extract_slice(b, &slice)));
}

// Padding.

typedef struct {
  IrcValue *source, *value;
  IrcValues low, high, interior;
} Padding;

// What a tensor.pad can do, which convolutions and pools are used to.
static bool only_adds_at_edges(IrcContext *ctx, const Padding *padding) {
  IrcInts low = irc_hlo_static_values(ctx, padding->low), high = irc_hlo_static_values(ctx, padding->high);
  for (size_t dim = 0; dim < low.count; dim++)
    if (low.items[dim] < 0 || high.items[dim] < 0 || !irc_is_int_constant(padding->interior.items[dim], 0))
      return false;
  return irc_element_count(padding->source->type) != 0;
}

static IrcValue *pad_edges(IrcBuilder *b, const Padding *padding, IrcValues sizes) {
  IrcContext *ctx = b->ctx;
  IrcInts low = irc_hlo_static_values(ctx, padding->low), high = irc_hlo_static_values(ctx, padding->high);
  const IrcType *type = irc_hlo_sized_type(ctx, sizes, padding->source->type->element);
  IrcValue *padded = irc_tensor_pad(b, padding->source, IRC_NO_VALUES, IRC_NO_VALUES, low, high, type);

  IrcBuilder body = irc_begin_block(b, irc_tensor_pad_region(padded->owner.op), irc_types_of(ctx, sizes));
  irc_tensor_yield(&body, padding->value);
  IrcValue *folded = irc_hlo_fold(b, padded);
  if (folded != padded) irc_op_erase(padded->owner.op);
  return folded;
}

// Fills the result, and copies to it those elements of the source that negative padding leaves.
static IrcValue *pad_by_copying(IrcBuilder *b, const Padding *padding, IrcValues sizes) {
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcHloSlice from = {.whole = padding->source};
  IrcHloSlice to = {.whole = irc_fill(b, padding->value, irc_hlo_empty(b, sizes, padding->source->type->element))};

  for (size_t dim = 0; dim < sizes.count; dim++) {
    IrcValue *low = padding->low.items[dim], *step = irc_add_indices(b, padding->interior.items[dim], one);
    IrcValue *count = irc_size_of_dim(b, padding->source, dim);
    IrcValue *skipped = smaller(b, steps_within(b, irc_subtract_indices(b, zero, low), step), count);

    IrcValue *first = irc_add_indices(b, low, irc_multiply_indices(b, skipped, step));
    first = smaller(b, at_least(b, first, 0), sizes.items[dim]);
    IrcValue *room = steps_within(b, irc_subtract_indices(b, sizes.items[dim], first), step);
    IrcValue *kept = smaller(b, irc_subtract_indices(b, count, skipped), room);

    add_range(b->ctx, &from, skipped, kept, one);
    add_range(b->ctx, &to, first, kept, step);
  }
  return irc_hlo_insert_slice(b, irc_hlo_extract_slice(b, &from), &to);
}

static IrcValue *pad(IrcBuilder *b, const Padding *padding) {
  IrcValues sizes = irc_sizes_of(b, padding->source);
  for (size_t dim = 0; dim < sizes.count; dim++) {
    IrcValue *step = irc_add_indices(b, padding->interior.items[dim], irc_const_index(b, 1));
    IrcValue *edges = irc_add_indices(b, padding->low.items[dim], padding->high.items[dim]);
    sizes.items[dim] = at_least(b, irc_add_indices(b, span_of(b, sizes.items[dim], step), edges), 0);
  }

  return (only_adds_at_edges(b->ctx, padding) ? pad_edges : pad_by_copying)(b, padding, sizes);
}

IrcValue *irc_hlo_pad_for_window(IrcBuilder *b, IrcWindow window, IrcValue *source, IrcValue *value) {
  IrcValues zeros = repeated_index(b, 0, irc_type_rank(source->type));
  Padding padding = {source, value, zeros, irc_values_copy(b->ctx, zeros), irc_values_copy(b->ctx, zeros)};
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    padding.low.items[along->dim] = irc_build_size(b, along->low);
    padding.high.items[along->dim] = irc_build_size(b, along->high);
    padding.interior.items[along->dim] = irc_const_index(b, along->base_dilation - 1);
  }
  return pad(b, &padding);
}

static IrcStatus lower_pad(IrcBuilder *b, IrcOp *op) {
  Padding padding = {.source = irc_stablehlo_pad_operand(op),
                     .value = irc_hlo_unbox(b, irc_stablehlo_pad_padding_value(op))};
  padding.low = constant_indices(b, irc_stablehlo_pad_edge_padding_low(op));
  padding.high = constant_indices(b, irc_stablehlo_pad_edge_padding_high(op));
  padding.interior = constant_indices(b, irc_stablehlo_pad_interior_padding(op));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(pad(b, &padding)));
}

static IrcStatus lower_dynamic_pad(IrcBuilder *b, IrcOp *op) {
  Padding padding = {.source = irc_stablehlo_dynamic_pad_operand(op),
                     .value = irc_hlo_unbox(b, irc_stablehlo_dynamic_pad_padding_value(op))};
  padding.low = irc_hlo_indices(b, irc_stablehlo_dynamic_pad_edge_padding_low(op));
  padding.high = irc_hlo_indices(b, irc_stablehlo_dynamic_pad_edge_padding_high(op));
  padding.interior = irc_hlo_indices(b, irc_stablehlo_dynamic_pad_interior_padding(op));
  for (size_t dim = 0; dim < padding.interior.count; dim++)
    padding.interior.items[dim] = at_least(b, padding.interior.items[dim], 0);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(pad(b, &padding)));
}

static IrcStatus lower_set_dimension_size(IrcBuilder *b, IrcOp *op) {
  IrcValue *source = irc_stablehlo_set_dimension_size_operand(op);
  size_t rank = irc_type_rank(source->type), dim = (size_t)irc_stablehlo_set_dimension_size_dimension(op);
  IrcValue *size = irc_hlo_to_index(b, irc_hlo_unbox(b, irc_stablehlo_set_dimension_size_size(op)));

  Padding padding = {.source = source,
                     .value = irc_hlo_convert(b, irc_const_int(b, irc_i32_type(b->ctx), 0), source->type->element)};
  padding.low = padding.interior = repeated_index(b, 0, rank);
  padding.high = repeated_index(b, 0, rank);
  padding.high.items[dim] = irc_subtract_indices(b, size, irc_size_of_dim(b, source, dim));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(pad(b, &padding)));
}

IrcHloLowerings irc_hlo_slice_lowerings = {
    [IRC_OP_STABLEHLO_SLICE] = lower_slice,
    [IRC_OP_STABLEHLO_DYNAMIC_SLICE] = lower_dynamic_slice,
    [IRC_OP_STABLEHLO_REAL_DYNAMIC_SLICE] = lower_real_dynamic_slice,
    [IRC_OP_STABLEHLO_DYNAMIC_UPDATE_SLICE] = lower_dynamic_update_slice,
    [IRC_OP_STABLEHLO_PAD] = lower_pad,
    [IRC_OP_STABLEHLO_DYNAMIC_PAD] = lower_dynamic_pad,
    [IRC_OP_STABLEHLO_SET_DIMENSION_SIZE] = lower_set_dimension_size,
};
