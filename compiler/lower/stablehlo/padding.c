#include "compiler/lower/stablehlo/padding.h"

#include "compiler/dialect/arith/build.h"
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

IrcValue *irc_hlo_pad_for_window(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window, IrcValue *tensor,
                                 IrcValue *scalar) {
  IrcHloSlice placed = irc_hlo_whole_slice(b, tensor), kept = irc_hlo_whole_slice(b, tensor);
  IrcValues padded_sizes = irc_sizes_of(b, tensor);
  bool grows = false, shrinks = false;

  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    const IrcSize *low = positive_part(space, along->low), *high = positive_part(space, along->high);
    const IrcSize *spread = irc_dilated_size(space, irc_dim_size(space, tensor, along->dim), along->base_dilation);
    const IrcSize *padded = irc_add_sizes(space, spread, irc_add_sizes(space, low, high));
    const IrcSize *cut = positive_part(space, negated(space, along->low));
    grows |= low->known || high->known || along->base_dilation > 1;
    shrinks |= cut->known != 0;

    placed.offsets.items[along->dim] = irc_build_size(b, low);
    placed.strides.items[along->dim] = along->base_dilation;
    IrcValue *size = padded_sizes.items[along->dim] = kept.sizes.items[along->dim] = irc_build_size(b, padded);
    if (!cut->known) continue;

    kept.sizes.items[along->dim] =
        irc_build_size(b, positive_part(space, irc_add_sizes(space, padded, negated(space, cut))));
    kept.offsets.items[along->dim] = irc_subtract_indices(b, size, kept.sizes.items[along->dim]);
  }

  if (grows) tensor = irc_hlo_insert_part(b, tensor, irc_hlo_filled(b, padded_sizes, scalar), placed);
  return shrinks ? irc_hlo_extract_part(b, tensor, kept) : tensor;
}
