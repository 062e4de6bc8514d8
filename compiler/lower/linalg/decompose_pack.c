// linalg.pack pads, splits each tiled dimension in two, and transposes. linalg.unpack goes the other way.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/linalg/tiles.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/linalg/decompose.h"

// The two tensors between the plain one and the packed one.
typedef struct {
  const IrcType *padded;  // Like the plain one, but of whole tiles.
  const IrcType *split;   // The same elements, with each tile's dimension after the one that counts the tiles.
  IrcInts packed_dims;    // For each dimension of `split`, the same one of the packed tensor.
  const IrcAttr *reassociation;
} Steps;

static Steps steps_of(IrcContext *ctx, IrcPacking packing) {
  IrcArena *arena = &ctx->scratch;
  const IrcType *plain = packing.plain->type;
  IrcInts padded = {0}, split = {0}, packed_dims = {0};
  IrcAttrs groups = {0};
  for (size_t i = 0; i < irc_type_rank(plain); i++) {
    IrcPackedDim dim = packing.dims[i];
    int64_t outer = dim.is_tiled ? packing.packed->type->shape.items[dim.outer] : plain->shape.items[i];
    IrcAttrs group = {0};
    for (size_t is_inner = 0; is_inner <= dim.is_tiled; is_inner++) {
      IRC_PUSH(arena, &group, irc_integer_attr(ctx, irc_i64_type(ctx), (int64_t)split.count));
      IRC_PUSH(arena, &split, is_inner ? dim.tile_size : outer);
      IRC_PUSH(arena, &packed_dims, (int64_t)(is_inner ? dim.inner : dim.outer));
    }
    IRC_PUSH(arena, &groups, irc_array_attr(ctx, group));
    bool is_dynamic = outer == IRC_DYNAMIC || IRC_LAST(split) == IRC_DYNAMIC;
    IRC_PUSH(arena, &padded, is_dynamic ? IRC_DYNAMIC : irc_static_mul(outer, dim.is_tiled ? dim.tile_size : 1));
  }
  return (Steps){irc_tensor_type(ctx, padded, plain->element), irc_tensor_type(ctx, split, plain->element), packed_dims,
                 irc_array_attr(ctx, groups)};
}

static IrcValues dynamic_split_sizes(IrcBuilder *b, IrcPacking packing, Steps steps) {
  IrcValues sizes = {0};
  for (size_t i = 0; i < steps.packed_dims.count; i++) {
    if (steps.split->shape.items[i] != IRC_DYNAMIC) continue;
    IrcValue *size = irc_size_of_dim(b, packing.packed, (size_t)steps.packed_dims.items[i]);
    IRC_PUSH(&b->ctx->scratch, &sizes, size);
  }
  return sizes;
}

static IrcInts repeated(IrcContext *ctx, int64_t number, size_t count) {
  IrcInts numbers = {0};
  while (numbers.count < count) IRC_PUSH(&ctx->scratch, &numbers, number);
  return numbers;
}

static IrcValue *cast_to(IrcBuilder *b, IrcValue *tensor, const IrcType *type) {
  return tensor->type == type ? tensor : irc_tensor_cast(b, tensor, type);
}

// How far each dimension of the plain tensor is short of whole tiles.
static IrcMixedList shortfalls(IrcBuilder *b, IrcPacking packing, const IrcType *padded) {
  IrcMixedList list = {0};
  for (size_t i = 0; i < irc_type_rank(padded); i++) {
    IrcPackedDim dim = packing.dims[i];
    int64_t whole = padded->shape.items[i], size = packing.plain->type->shape.items[i];
    int64_t shortfall = dim.is_tiled ? irc_static_add(whole, irc_static_mul(size, -1)) : 0;
    IRC_PUSH(&b->ctx->scratch, &list.numbers, shortfall);
    if (shortfall != IRC_DYNAMIC) continue;
    IrcValue *count = irc_size_of_dim(b, packing.packed, dim.outer);
    IrcValue *room = irc_multiply_indices(b, count, irc_size_of_dim(b, packing.packed, dim.inner));
    IrcValue *rest = irc_subtract_indices(b, room, irc_size_of_dim(b, packing.plain, i));
    IRC_PUSH(&b->ctx->scratch, &list.values, rest);
  }
  return list;
}

static IrcValue *pad(IrcBuilder *b, IrcPacking packing, const IrcType *padded, IrcValue *padding) {
  if (!padding) return cast_to(b, packing.plain, padded);
  IrcMixedList high = shortfalls(b, packing, padded);
  IrcInts low = repeated(b->ctx, 0, high.numbers.count);
  if (irc_ints_equal(low, high.numbers)) return cast_to(b, packing.plain, padded);
  IrcValue *result = irc_tensor_pad(b, packing.plain, IRC_NO_VALUES, high.values, low, high.numbers, padded);
  IrcBuilder body = irc_begin_block(b, irc_tensor_pad_region(result->owner.op), IRC_NO_TYPES);
  for (size_t i = 0; i < low.count; i++) irc_add_argument(b->ctx, body.block, b->ctx->index);
  irc_tensor_yield(&body, padding);
  return result;
}

static const IrcAttr *permutation_map(IrcContext *ctx, IrcInts dims, bool is_inverse) {
  IrcAffines results = {IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine *, dims.count), dims.count, 0};
  for (size_t i = 0; i < dims.count; i++) {
    size_t dim = (size_t)dims.items[i];
    results.items[is_inverse ? dim : i] = irc_affine_dim(ctx, is_inverse ? i : dim);
  }
  return irc_map_attr(ctx, dims.count, 0, results);
}

IrcStatus irc_decompose_pack(IrcBuilder *b, IrcOp *op) {
  IrcPacking packing = irc_packing(b->ctx, op);
  Steps steps = steps_of(b->ctx, packing);
  IrcValue *tiles = pad(b, packing, steps.padded, irc_linalg_pack_padding_value(op));
  if (steps.split != steps.padded) {
    IrcValues sizes = dynamic_split_sizes(b, packing, steps);
    tiles = irc_tensor_expand_shape(b, tiles, sizes, steps.reassociation, steps.split->shape, steps.split);
  }
  IrcValue *packed = irc_gather_into(b, tiles, permutation_map(b->ctx, steps.packed_dims, false), packing.packed);
  return irc_lowered_to(b, op, IRC_VALUES(packed));
}

// Copies into `plain` the part of `padded` that has its sizes.
static IrcValue *trim(IrcBuilder *b, IrcValue *padded, IrcValue *plain) {
  IrcInts shape = plain->type->shape;
  if (padded->type == plain->type && !irc_count_dynamic(shape)) return padded;
  IrcValues sizes = irc_dynamic_sizes_of(b, plain, shape);
  const IrcType *type = irc_tensor_type(b->ctx, shape, plain->type->element);
  IrcValue *slice =
      irc_tensor_extract_slice(b, padded, IRC_NO_VALUES, sizes, IRC_NO_VALUES, repeated(b->ctx, 0, shape.count), shape,
                               repeated(b->ctx, 1, shape.count), type);
  return irc_gather_into(b, slice, irc_identity_map(b->ctx, shape.count), plain);
}

IrcStatus irc_decompose_unpack(IrcBuilder *b, IrcOp *op) {
  IrcPacking packing = irc_packing(b->ctx, op);
  Steps steps = steps_of(b->ctx, packing);
  IrcValue *room = irc_tensor_empty(b, dynamic_split_sizes(b, packing, steps), steps.split);
  IrcValue *tiles = irc_gather_into(b, packing.packed, permutation_map(b->ctx, steps.packed_dims, true), room);
  if (steps.split != steps.padded) tiles = irc_tensor_collapse_shape(b, tiles, steps.reassociation, steps.padded);
  IrcValue *plain = trim(b, tiles, packing.plain);
  return irc_lowered_to(b, op, IRC_VALUES(plain));
}
