#include "compiler/lower/stablehlo/padding.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"

// As a slicing op has it: the constants, with IRC_DYNAMIC for each of the other values.
typedef struct {
  IrcInts numbers;
  IrcValues values;
} Mixed;

static Mixed mixed(IrcContext *ctx, IrcValues values) {
  Mixed list = {{0}, {0}};
  for (size_t i = 0; i < values.count; i++) {
    int64_t number;
    bool is_constant = irc_match_int(values.items[i], &number);
    IRC_PUSH(&ctx->scratch, &list.numbers, is_constant ? number : IRC_DYNAMIC);
    if (!is_constant) IRC_PUSH(&ctx->scratch, &list.values, values.items[i]);
  }
  return list;
}

IrcHloSlice irc_hlo_whole_slice(IrcBuilder *b, IrcValue *tensor) {
  IrcHloSlice slice = {.sizes = irc_sizes_of(b, tensor)};
  IrcValue *zero = irc_const_index(b, 0);
  for (size_t dim = 0; dim < slice.sizes.count; dim++) {
    IRC_PUSH(&b->ctx->scratch, &slice.offsets, zero);
    IRC_PUSH(&b->ctx->scratch, &slice.strides, 1);
  }
  return slice;
}

// MLIR allows no static offset at the end of a dimension, even for a slice of nothing.
IrcValue *irc_hlo_extract_part(IrcBuilder *b, IrcValue *tensor, IrcHloSlice slice) {
  Mixed offsets = mixed(b->ctx, slice.offsets), sizes = mixed(b->ctx, slice.sizes);
  const IrcType *type = irc_tensor_type(b->ctx, sizes.numbers, tensor->type->element);
  for (size_t dim = 0; dim < sizes.numbers.count; dim++)
    if (!sizes.numbers.items[dim]) return irc_tensor_empty(b, sizes.values, type);

  return irc_tensor_extract_slice(b, tensor, offsets.values, sizes.values, IRC_NO_VALUES, offsets.numbers,
                                  sizes.numbers, slice.strides, type);
}

IrcValue *irc_hlo_insert_part(IrcBuilder *b, IrcValue *part, IrcValue *whole, IrcHloSlice slice) {
  IrcInts shape = part->type->shape;
  for (size_t dim = 0; dim < shape.count; dim++)
    if (!shape.items[dim]) return whole;

  Mixed offsets = mixed(b->ctx, slice.offsets);
  IrcValues sizes = irc_dynamic_sizes_of(b, part, shape);
  return irc_tensor_insert_slice(b, part, whole, offsets.values, sizes, IRC_NO_VALUES, offsets.numbers, shape,
                                 slice.strides);
}

static const IrcSize *negated(IrcLoopSpace *space, const IrcSize *size) {
  return irc_multiply_sizes(space, size, irc_constant_size(space, -1));
}

static const IrcSize *positive_part(IrcLoopSpace *space, const IrcSize *size) {
  return irc_larger_size(space, size, irc_constant_size(space, 0));
}

static IrcValue *spread_out(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window, IrcValue *tensor, IrcValue *scalar) {
  IrcHloSlice placed = irc_hlo_whole_slice(b, tensor);
  IrcValues sizes = irc_sizes_of(b, tensor);
  bool is_dilated = false;
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    const IrcSize *size = irc_dilated_size(space, irc_dim_size(space, tensor, along->dim), along->base_dilation);
    sizes.items[along->dim] = irc_build_size(b, size);
    placed.strides.items[along->dim] = along->base_dilation;
    is_dilated |= along->base_dilation > 1;
  }
  return is_dilated ? irc_hlo_insert_part(b, tensor, irc_hlo_filled(b, sizes, scalar), placed) : tensor;
}

static IrcValue *extend(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window, IrcValue *tensor, IrcValue *scalar) {
  IrcContext *ctx = b->ctx;
  IrcValues lows = irc_hlo_whole_slice(b, tensor).offsets, highs = irc_values_copy(ctx, lows);
  bool is_extended = false;
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    const IrcSize *low = positive_part(space, along->low), *high = positive_part(space, along->high);
    lows.items[along->dim] = irc_build_size(b, low);
    highs.items[along->dim] = irc_build_size(b, high);
    is_extended |= low->known || high->known;
  }
  if (!is_extended) return tensor;

  Mixed low = mixed(ctx, lows), high = mixed(ctx, highs);
  IrcInts shape = {0};
  for (size_t dim = 0; dim < lows.count; dim++) {
    int64_t added = irc_static_add(low.numbers.items[dim], high.numbers.items[dim]);
    IRC_PUSH(&ctx->scratch, &shape, irc_static_add(tensor->type->shape.items[dim], added));
  }

  IrcValue *padded = irc_tensor_pad(b, tensor, low.values, high.values, low.numbers, high.numbers,
                                    irc_tensor_type(ctx, shape, scalar->type));
  IrcBuilder body = irc_begin_block(b, irc_tensor_pad_region(irc_defining_op(padded)), irc_types_of(ctx, lows));
  irc_tensor_yield(&body, scalar);
  return padded;
}

static IrcValue *cut_low_ends(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window, IrcValue *tensor) {
  IrcHloSlice kept = irc_hlo_whole_slice(b, tensor);
  bool is_cut = false;
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    const IrcSize *cut = positive_part(space, negated(space, along->low));
    if (!cut->known) continue;

    const IrcSize *rest = irc_add_sizes(space, irc_dim_size(space, tensor, along->dim), negated(space, cut));
    IrcValue *size = irc_build_size(b, positive_part(space, rest));
    kept.offsets.items[along->dim] = irc_subtract_indices(b, kept.sizes.items[along->dim], size);
    kept.sizes.items[along->dim] = size;
    is_cut = true;
  }
  return is_cut ? irc_hlo_extract_part(b, tensor, kept) : tensor;
}

IrcValue *irc_hlo_pad_for_window(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window, IrcValue *tensor,
                                 IrcValue *scalar) {
  tensor = spread_out(b, space, window, tensor, scalar);
  tensor = extend(b, space, window, tensor, scalar);
  return cut_low_ends(b, space, window, tensor);
}
