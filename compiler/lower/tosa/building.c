// The sizes, scalars and subscripts that the lowerings of tosa build with.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/products.h"
#include "compiler/lower/tosa/lowering.h"

// Sizes.

static IrcValue *build_size(IrcBuilder *b, const IrcSize *size) {
  if (size->known != IRC_DYNAMIC) return irc_const_index(b, size->known);
  if (size->kind == IRC_SIZE_DIM) return irc_hlo_traced_size(b, size->value, size->position);
  if (size->kind != IRC_SIZE_MAXIMUM) return irc_build_size(b, size);

  IrcValue *lhs = build_size(b, size->lhs), *rhs = build_size(b, size->rhs);
  return irc_hlo_sizes_are_equal(lhs, rhs) ? lhs : irc_arith_maxsi(b, lhs, rhs);
}

IrcValues irc_tosa_result_sizes(IrcBuilder *b, const IrcLoopSpace *space) {
  IrcInts shape = irc_result(space->op)->type->shape;
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < shape.count; dim++) {
    bool is_dynamic = shape.items[dim] == IRC_DYNAMIC;
    IrcValue *size = is_dynamic ? build_size(b, irc_result_size(space, dim)) : irc_const_index(b, shape.items[dim]);
    IRC_PUSH(&b->ctx->scratch, &sizes, size);
  }
  return sizes;
}

// Tensors.

typedef struct {
  IrcValue *tensor;
  IrcValues last_indices;  // Null where the size stays.
} Stretch;

static IrcValue *stretched_element(IrcBuilder *b, IrcValues indices, const void *data) {
  const Stretch *stretch = data;
  IrcValues place = irc_values_copy(b->ctx, indices);
  for (size_t dim = 0; dim < place.count; dim++) {
    IrcValue *last = stretch->last_indices.items[dim];
    if (last) place.items[dim] = irc_arith_minui(b, place.items[dim], last);
  }
  return irc_tensor_extract(b, stretch->tensor, place);
}

IrcValue *irc_tosa_stretch(IrcBuilder *b, IrcValue *tensor, IrcValues sizes) {
  Stretch stretch = {.tensor = tensor};
  for (size_t dim = 0; dim < sizes.count; dim++) {
    IrcValue *own = irc_hlo_traced_size(b, tensor, dim), *one = irc_const_index(b, 1);
    bool stays = tensor->type->shape.items[dim] != IRC_DYNAMIC || irc_hlo_sizes_are_equal(own, sizes.items[dim]);
    IrcValue *last = stays ? NULL : irc_subtract_indices(b, own, one);
    IRC_PUSH(&b->ctx->scratch, &stretch.last_indices, last);
  }
  return irc_hlo_generate(b, sizes, tensor->type->element, IRC_VALUES(tensor), stretched_element, &stretch);
}

IrcValue *irc_tosa_convert(IrcBuilder *b, IrcValue *tensor, const IrcType *element) {
  if (tensor->type->element == element) return tensor;
  IrcValue *empty = irc_hlo_empty(b, irc_sizes_of(b, tensor), element);
  const IrcAttr *each = irc_identity_map(b->ctx, irc_type_rank(tensor->type));

  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, IRC_VALUES(tensor), empty, IRC_ATTRS(each, each), &body);
  return irc_end_update(&body, irc_hlo_convert(&body, elements.items[0], element));
}

// Scalars.

IrcValue *irc_tosa_call(IrcBuilder *b, const IrcFormula *function, IrcValues scalars, const IrcType *result) {
  return irc_evaluate(&(IrcEvaluator){b, .result = result}, function, scalars);
}

const IrcType *irc_tosa_sum_type(IrcContext *ctx, const IrcType *element) {
  const IrcType *least = irc_is_float(element) ? irc_f32_type(ctx) : irc_i32_type(ctx);
  return element->width > least->width ? irc_signless_type(ctx, element) : least;
}

IrcValue *irc_tosa_zero_point(IrcBuilder *b, IrcValue *zero_point, const IrcValue *tensor) {
  const IrcType *element = tensor->type->element;
  const IrcAttr *constant = irc_tosa_constant(zero_point);
  if (irc_is_float(element) || (constant && !irc_dense_ints(&b->ctx->scratch, constant).items[0])) return NULL;
  return irc_with_signedness(b, irc_hlo_unbox(b, zero_point), element);
}

IrcValue *irc_tosa_widen(IrcBuilder *b, IrcValue *scalar, IrcValue *zero_point, const IrcType *type) {
  IrcValue *wide = irc_hlo_convert(b, scalar, type);
  return zero_point ? irc_arith_subi(b, wide, zero_point) : wide;
}

IrcValue *irc_tosa_sum(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  return irc_hlo_in_any_order(b->ctx, (irc_is_float(x->type) ? irc_arith_addf : irc_arith_addi)(b, x, y));
}

IrcValue *irc_tosa_product(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  return irc_hlo_in_any_order(b->ctx, (irc_is_float(x->type) ? irc_arith_mulf : irc_arith_muli)(b, x, y));
}

// Subscripts.

IrcAffines irc_tosa_loops(IrcContext *ctx, size_t first, size_t count) {
  IrcAffines loops = {0};
  for (size_t i = 0; i < count; i++) IRC_PUSH(&ctx->scratch, &loops, irc_affine_dim(ctx, first + i));
  return loops;
}

const IrcAffine *irc_tosa_window_subscript(IrcContext *ctx, const IrcWindowDim *along, const IrcAffine *position,
                                           const IrcAffine *offset) {
  const IrcAffine *start = irc_affine_add_multiple(ctx, NULL, position, along->stride);
  return irc_affine_add_multiple(ctx, start, offset, along->dilation);
}
