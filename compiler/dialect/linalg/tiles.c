#include "compiler/dialect/linalg/tiles.h"

#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/linalg/verify.h"
#include "compiler/dialect/memref/shapes.h"

// The two ops have the same attributes, so the accessors of linalg.pack serve both.
IrcPacking irc_packing(IrcContext *ctx, const IrcOp *op) {
  bool packs = op->id == IRC_OP_LINALG_PACK;
  IrcValue *plain = op->operands[!packs], *packed = op->operands[packs];
  IrcInts order = irc_linalg_pack_outer_dims_perm(op), tiled = irc_linalg_pack_inner_dims_pos(op);
  size_t rank = irc_type_rank(plain->type);
  IrcPackedDim *dims = IRC_NEW_ARRAY(&ctx->scratch, IrcPackedDim, rank);
  for (size_t i = 0; i < rank; i++) dims[order.count ? (size_t)order.items[i] : i].outer = i;
  for (size_t i = 0; i < tiled.count; i++) {
    IrcPackedDim *dim = &dims[tiled.items[i]];
    int64_t size = irc_linalg_pack_static_inner_tiles(op).items[i];
    *dim = (IrcPackedDim){dim->outer, true, rank + i, size == IRC_DYNAMIC ? packed->type->shape.items[rank + i] : size};
  }
  return (IrcPacking){plain, packed, dims};
}

static IrcStatus verify_packing_attrs(IrcContext *ctx, const IrcOp *op) {
  bool packs = op->id == IRC_OP_LINALG_PACK;
  size_t rank = irc_type_rank(op->operands[!packs]->type);
  IrcInts order = irc_linalg_pack_outer_dims_perm(op), tiled = irc_linalg_pack_inner_dims_pos(op);
  IrcMixedList tiles = irc_mixed_list(op, op->def->operand_count - 1u, IRC_LINALG_PACK_STATIC_INNER_TILES);
  IRC_TRY(irc_verify_dims(ctx, op, "inner_dims_pos", tiled, rank));
  if (order.count) IRC_TRY(irc_verify_permutation(ctx, op, "outer_dims_perm", order, rank));
  IRC_TRY(irc_verify_mixed(ctx, op, "tile sizes", tiles, tiled.count));
  for (size_t i = 0; i < tiled.count; i++)
    if (tiles.numbers.items[i] <= 0 && tiles.numbers.items[i] != IRC_DYNAMIC)
      return irc_op_error(ctx, op, "needs positive tile sizes");
  return irc_expect_count(ctx, op, "the packed tensor to have one more dimension for each tile size",
                          irc_type_rank(op->operands[packs]->type), rank + tiled.count);
}

static IrcStatus expect_size(IrcContext *ctx, const IrcOp *op, const IrcType *type, size_t dim, int64_t expected) {
  if (irc_sizes_are_compatible(type->shape.items[dim], expected)) return IRC_OK;
  return irc_op_error(ctx, op, "needs dimension %zu of %s to be %lld", dim, irc_type_text(ctx, type),
                      (long long)expected);
}

// Older MLIR allows more tiles than are needed, where there is something to fill them with.
static IrcStatus verify_packed_dim(IrcContext *ctx, const IrcOp *op, const IrcType *packed, IrcPackedDim dim,
                                   int64_t size) {
  if (!dim.is_tiled) return expect_size(ctx, op, packed, dim.outer, size);
  IRC_TRY(expect_size(ctx, op, packed, dim.inner, dim.tile_size));
  if (size == IRC_DYNAMIC) return IRC_OK;
  bool may_pad = op->id == IRC_OP_LINALG_UNPACK || irc_linalg_pack_padding_value(op);
  int64_t count = packed->shape.items[dim.outer];
  if (dim.tile_size <= 0) {
    if (may_pad || count <= 0 || size % count == 0) return IRC_OK;
    return irc_op_error(ctx, op, "needs a padding_value, since %lld is not %lld whole tiles", (long long)size,
                        (long long)count);
  }
  if (!may_pad && size % dim.tile_size)
    return irc_op_error(ctx, op, "needs a padding_value, since tiles of %lld do not divide %lld",
                        (long long)dim.tile_size, (long long)size);
  int64_t needed = size / dim.tile_size + (size % dim.tile_size != 0);
  return may_pad && count > needed ? IRC_OK : expect_size(ctx, op, packed, dim.outer, needed);
}

IrcStatus irc_relayout_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_packing_attrs(ctx, op));
  IrcPacking packing = irc_packing(ctx, op);
  const IrcType *plain = packing.plain->type, *packed = packing.packed->type;
  if (plain->element != packed->element)
    return irc_op_error(ctx, op, "needs one element type, but got %s and %s", irc_type_text(ctx, plain),
                        irc_type_text(ctx, packed));
  for (size_t i = 0; i < irc_type_rank(plain); i++)
    IRC_TRY(verify_packed_dim(ctx, op, packed, packing.dims[i], plain->shape.items[i]));
  return IRC_OK;
}

IrcWinogradSizes irc_winograd_sizes(const IrcOp *op, size_t side) {
  static const IrcWinogradSizes sizes[] = {{2, 3, 4}, {4, 3, 6}, {2, 5, 6}};  // By the `winograd` enum.
  bool is_filter = op->id == IRC_OP_LINALG_WINOGRAD_FILTER_TRANSFORM;
  const IrcType *telling = op->operands[op->id == IRC_OP_LINALG_WINOGRAD_INPUT_TRANSFORM]->type;
  if (telling->shape.items[side + is_filter] == 1) return (IrcWinogradSizes){1, 1, 1};
  return sizes[irc_linalg_winograd_filter_transform_fmr(op)];
}

static IrcStatus verify_winograd_side(IrcContext *ctx, const IrcOp *op, size_t side) {
  const IrcType *input = op->operands[0]->type, *output = op->operands[1]->type;
  IrcWinogradSizes sizes = irc_winograd_sizes(op, side);
  if (op->id == IRC_OP_LINALG_WINOGRAD_OUTPUT_TRANSFORM) {
    IRC_TRY(expect_size(ctx, op, input, side, sizes.alpha));
    return expect_size(ctx, op, output, 1 + side, irc_static_mul(input->shape.items[2 + side], sizes.m));
  }
  IRC_TRY(expect_size(ctx, op, output, side, sizes.alpha));
  if (op->id == IRC_OP_LINALG_WINOGRAD_FILTER_TRANSFORM) return expect_size(ctx, op, input, 1 + side, sizes.r);
  int64_t size = input->shape.items[1 + side];
  return size == IRC_DYNAMIC ? IRC_OK : expect_size(ctx, op, output, 2 + side, (size - sizes.r + 1) / sizes.m);
}

IrcStatus irc_winograd_verify(IrcContext *ctx, const IrcOp *op) {
  bool is_filter = op->id == IRC_OP_LINALG_WINOGRAD_FILTER_TRANSFORM;
  bool makes_image = op->id == IRC_OP_LINALG_WINOGRAD_OUTPUT_TRANSFORM;
  const IrcType *image = op->operands[makes_image]->type, *tiles = op->operands[!makes_image]->type;
  IRC_TRY(irc_expect_count(ctx, op, "the rank of an image or a filter", irc_type_rank(image), 4));
  IRC_TRY(irc_expect_count(ctx, op, "the rank of transformed tiles", irc_type_rank(tiles), is_filter ? 4 : 6));
  IRC_TRY(irc_verify_same_element(ctx, op));
  IRC_TRY(verify_winograd_side(ctx, op, 0));
  IRC_TRY(verify_winograd_side(ctx, op, 1));
  if (is_filter && irc_winograd_sizes(op, 0).r == 1 && irc_winograd_sizes(op, 1).r == 1)
    return irc_op_error(ctx, op, "cannot transform a 1x1 filter");
  IRC_TRY(expect_size(ctx, op, tiles, is_filter ? 3 : 4, image->shape.items[0]));
  IRC_TRY(expect_size(ctx, op, tiles, is_filter ? 2 : 5, image->shape.items[3]));
  return irc_expect_types(ctx, op, "its result", irc_results(op), IRC_TYPES(op->operands[1]->type));
}
