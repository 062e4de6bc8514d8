// Each Winograd transform multiplies every tile by a matrix on the left, and by its transpose on the right. With the
// tile's two dimensions first, each product is one generic over all the tiles.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/linalg/tiles.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/decompose.h"

enum { SIDES = 2, LARGEST_TILE = 6 };

// Whole numbers over one denominator. The scaling is MLIR's, which shows in the transformed tiles.
typedef struct {
  int denominator;
  signed char rows[LARGEST_TILE][LARGEST_TILE];
} Matrix;

// Each is indexed by the `winograd` enum.
static const Matrix FILTER_MATRICES[] = {
    {2, {{-2, 0, 0}, {1, -1, 1}, {1, 1, 1}, {0, 0, 2}}},
    {12, {{12, 0, 0}, {-4, 4, -4}, {-4, -4, -4}, {1, -2, 4}, {1, 2, 4}, {0, 0, 12}}},
    {60,
     {{60, 0, 0, 0, 0},
      {10, -10, 10, -10, 10},
      {-10, -10, -10, -10, -10},
      {-16, 8, -4, 2, -1},
      {1, 2, 4, 8, 16},
      {0, 0, 0, 0, 60}}},
};
static const Matrix INPUT_MATRICES[] = {
    {1, {{-1, 0, 1, 0}, {0, -1, 1, 0}, {0, 1, 1, 0}, {0, -1, 0, 1}}},
    {16,
     {{4, 0, -5, 0, 1, 0},
      {0, 4, -4, -1, 1, 0},
      {0, -4, -4, 1, 1, 0},
      {0, 4, -2, -4, 2, 0},
      {0, -4, -2, 4, 2, 0},
      {0, 4, 0, -5, 0, 1}}},
    {16,
     {{2, 3, -4, -3, 2, 0},
      {0, 2, 1, -5, 2, 0},
      {0, -2, -5, -1, 2, 0},
      {0, 4, -2, -4, 2, 0},
      {0, -2, -4, 2, 4, 0},
      {0, 2, 3, -4, -3, 2}}},
};
static const Matrix OUTPUT_MATRICES[] = {
    {1, {{1, 1, 1, 0}, {0, -1, 1, 1}}},
    {8, {{1, 2, 2, 1, 1, 0}, {0, -2, 2, -2, 2, 0}, {0, 2, 2, 4, 4, 0}, {0, -2, 2, -8, 8, 4}}},
    {2, {{1, 2, 2, 4, 2, 0}, {0, -2, 2, -2, 4, 1}}},
};
// What undoes the scaling, for each side that was transformed.
static const double OUTPUT_FACTORS[] = {1, 32, 16};

static int64_t variant_of(const IrcOp *op) { return irc_linalg_winograd_filter_transform_fmr(op); }
static bool is_transformed(const IrcOp *op, size_t side) { return irc_winograd_sizes(op, side).alpha > 1; }

static IrcValue *matrix_constant(IrcBuilder *b, const Matrix *matrix, IrcInts shape, const IrcType *element) {
  IrcContext *ctx = b->ctx;
  size_t width = irc_element_bytes(element), columns = (size_t)shape.items[1], count = (size_t)shape.items[0] * columns;
  char *bytes = irc_arena_alloc(&ctx->arena, count + 1, width);
  for (size_t i = 0; i < count; i++) {
    const signed char *row = matrix->rows[i / columns];
    double value = (double)row[i % columns] / matrix->denominator;
    irc_int_to_bytes(irc_attr_bits(irc_float_attr(ctx, element, value)), bytes + i * width);
  }
  return irc_arith_constant(b,
                            irc_dense_attr(ctx, irc_tensor_type(ctx, shape, element), irc_str_n(bytes, count * width)));
}

// An empty tensor of as many tiles as `like`, each of this size.
static IrcValue *room_for_tiles(IrcBuilder *b, IrcValue *like, int64_t height, int64_t width) {
  IrcInts shape = {0};
  IRC_PUSH_ALL(&b->ctx->scratch, &shape, like->type->shape);
  shape.items[0] = height;
  shape.items[1] = width;
  return irc_empty_tensor(b, irc_sizes_of(b, like), irc_tensor_type(b->ctx, shape, like->type->element));
}

// Adds to `sums` the product of each tile and `matrix`, along one side.
static IrcValue *add_products(IrcBuilder *b, IrcValue *tiles, IrcValue *matrix, size_t side, IrcValue *sums) {
  IrcContext *ctx = b->ctx;
  size_t rank = irc_type_rank(tiles->type);
  const IrcAttr *of_sums = irc_map_without(ctx, rank + 1, IRC_INTS((int64_t)rank));
  IrcAffines subscripts = {0};
  IRC_PUSH_ALL(&ctx->scratch, &subscripts, of_sums->exprs);
  subscripts.items[side] = irc_affine_dim(ctx, rank);
  const IrcAttr *of_tiles = irc_map_attr(ctx, rank + 1, 0, subscripts);
  const IrcAttr *of_matrix =
      irc_map_attr(ctx, rank + 1, 0, IRC_AFFINES(of_sums->exprs.items[side], subscripts.items[side]));
  IrcBuilder body;
  IrcValues elements =
      irc_begin_update(b, IRC_VALUES(matrix, tiles), sums, IRC_ATTRS(of_matrix, of_tiles, of_sums), &body);
  IrcValue *product = irc_arith_mulf(&body, elements.items[0], elements.items[1]);
  return irc_end_update(&body, irc_arith_addf(&body, elements.items[2], product));
}

// Multiplies along each transformed side. The last product is added to `start`, or to zeros if that is null.
static IrcValue *transform(IrcBuilder *b, const IrcOp *op, IrcValue *tiles, const Matrix *matrices, IrcValue *start) {
  const IrcType *element = tiles->type->element;
  for (size_t side = 0; side < SIDES; side++) {
    if (!is_transformed(op, side)) continue;
    IrcWinogradSizes sizes = irc_winograd_sizes(op, side);
    int64_t from = matrices == FILTER_MATRICES ? sizes.r : sizes.alpha,
            to = matrices == OUTPUT_MATRICES ? sizes.m : sizes.alpha;
    IrcValue *matrix = matrix_constant(b, &matrices[variant_of(op)], IRC_INTS(to, from), element);
    IrcValue *sums = side == 1 || !is_transformed(op, 1) ? start : NULL;
    if (!sums) {
      IrcInts shape = tiles->type->shape;
      IrcValue *room = room_for_tiles(b, tiles, side ? shape.items[0] : to, side ? to : shape.items[1]);
      sums = irc_fill_with(b, irc_const_float(b, element, 0), room);
    }
    tiles = add_products(b, tiles, matrix, side, sums);
  }
  return tiles;
}

static const IrcAffine *by_constant(IrcContext *ctx, IrcAffineKind kind, size_t dim, int64_t constant) {
  return irc_affine_binary(ctx, kind, irc_affine_dim(ctx, dim), irc_affine_constant(ctx, constant));
}

// From a place in A x B x rows x columns x N x C tiles, to the same one in an NxHxWxC image.
static const IrcAttr *image_of_tiles(IrcContext *ctx, const IrcOp *op) {
  const IrcAffine *place[] = {irc_affine_dim(ctx, 4), NULL, NULL, irc_affine_dim(ctx, 5)};
  for (size_t side = 0; side < SIDES; side++) {
    const IrcAffine *corner = by_constant(ctx, IRC_AFFINE_MUL, 2 + side, irc_winograd_sizes(op, side).m);
    place[1 + side] = irc_affine_binary(ctx, IRC_AFFINE_ADD, corner, irc_affine_dim(ctx, side));
  }
  return irc_map_attr(ctx, 6, 0, (IrcAffines){place, IRC_COUNT(place), 0});
}

static const IrcAttr *tiles_of_image(IrcContext *ctx, const IrcOp *op) {
  const IrcAffine *place[] = {[4] = irc_affine_dim(ctx, 0), irc_affine_dim(ctx, 3)};
  for (size_t side = 0; side < SIDES; side++) {
    place[side] = by_constant(ctx, IRC_AFFINE_MOD, 1 + side, irc_winograd_sizes(op, side).m);
    place[2 + side] = by_constant(ctx, IRC_AFFINE_FLOORDIV, 1 + side, irc_winograd_sizes(op, side).m);
  }
  return irc_map_attr(ctx, 4, 0, (IrcAffines){place, IRC_COUNT(place), 0});
}

static IrcValue *transform_filter(IrcBuilder *b, const IrcOp *op, IrcValue *filter, IrcValue *output) {
  IrcContext *ctx = b->ctx;
  IrcAffines dims = irc_identity_map(ctx, 4)->exprs;
  const IrcAttr *map = irc_map_attr(ctx, 4, 0, IRC_AFFINES(dims.items[3], dims.items[0], dims.items[1], dims.items[2]));
  IrcValue *room = room_for_tiles(b, output, irc_winograd_sizes(op, 0).r, irc_winograd_sizes(op, 1).r);
  return transform(b, op, irc_gather_into(b, filter, map, room), FILTER_MATRICES, NULL);
}

static IrcValue *transform_input(IrcBuilder *b, const IrcOp *op, IrcValue *image, IrcValue *output) {
  IrcValue *tiles = irc_gather_into(b, image, image_of_tiles(b->ctx, op), output);
  return transform(b, op, tiles, INPUT_MATRICES, NULL);
}

// Where no factor is needed, MLIR accumulates straight into the image, and that order decides the rounding.
static IrcValue *transform_output(IrcBuilder *b, const IrcOp *op, IrcValue *tiles, IrcValue *image) {
  IrcContext *ctx = b->ctx;
  double factor = 1;
  for (size_t side = 0; side < SIDES; side++) factor *= is_transformed(op, side) ? OUTPUT_FACTORS[variant_of(op)] : 1;
  if (factor == 1 && (is_transformed(op, 0) || is_transformed(op, 1))) {
    IrcValue *room = room_for_tiles(b, tiles, irc_winograd_sizes(op, 0).m, irc_winograd_sizes(op, 1).m);
    IrcValue *start = irc_gather_into(b, image, image_of_tiles(ctx, op), room);
    return irc_gather_into(b, transform(b, op, tiles, OUTPUT_MATRICES, start), tiles_of_image(ctx, op), image);
  }
  tiles = transform(b, op, tiles, OUTPUT_MATRICES, NULL);
  IrcValue *scale = irc_const_float(b, image->type->element, factor);
  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, IRC_VALUES(tiles), image,
                                        IRC_ATTRS(tiles_of_image(ctx, op), irc_identity_map(ctx, 4)), &body);
  IrcValue *scaled = irc_arith_mulf(&body, scale, elements.items[0]);
  return irc_end_update(&body, irc_arith_addf(&body, scaled, elements.items[1]));
}

IrcStatus irc_decompose_winograd(IrcBuilder *b, IrcOp *op) {
  IRC_TRY(irc_require_float_elements(b->ctx, op));
  IrcValue *input = op->operands[0], *output = op->operands[1];
  IrcValue *result = op->id == IRC_OP_LINALG_WINOGRAD_FILTER_TRANSFORM  ? transform_filter(b, op, input, output)
                     : op->id == IRC_OP_LINALG_WINOGRAD_INPUT_TRANSFORM ? transform_input(b, op, input, output)
                                                                        : transform_output(b, op, input, output);
  if (result->type != output->type) result = irc_tensor_cast(b, result, output->type);
  return irc_lowered_to(b, op, IRC_VALUES(result));
}
