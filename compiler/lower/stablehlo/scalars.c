// Boxes, and the scalars that go in and out of them.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/lowering.h"

IrcValue *irc_hlo_cast(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (value->type == type) return value;
  IrcValue *source = irc_before_cast(value);
  if (source->type == type) return source;
  return irc_tensor_cast(b, irc_shapes_are_compatible(source->type, type) ? source : value, type);
}

IrcStatus irc_hlo_lowered_to(IrcBuilder *b, IrcOp *op, IrcValues results) {
  results = irc_values_copy(b->ctx, results);
  for (size_t i = 0; i < results.count; i++) {
    if (results.items[i]->type == op->results[i]->type) continue;
    IRC_TRY(irc_hlo_expect_shape(b->ctx, op, "its result", op->results[i], results.items[i]->type->shape));
    results.items[i] = irc_hlo_cast(b, results.items[i], op->results[i]->type);
  }
  return irc_lowered_to(b, op, results);
}

// Boxes.

IrcValue *irc_hlo_box(IrcBuilder *b, IrcValue *scalar) {
  return irc_tensor_from_elements(b, IRC_VALUES(scalar), irc_hlo_scalar_type(b->ctx, scalar->type));
}

static IrcValue *constant_element(IrcBuilder *b, const IrcAttr *dense, size_t position) {
  IrcContext *ctx = b->ctx;
  const IrcType *element = dense->type->element, *number = irc_signless_type(ctx, irc_number_type(element));
  size_t first = irc_attr_is_splat(dense) ? 0 : position * irc_numbers_per_element(element);
  const IrcAttr *value = irc_bits_attr(ctx, number, irc_dense_number(&ctx->scratch, dense, first));
  if (!irc_is_complex(element)) return irc_with_signedness(b, irc_arith_constant(b, value), element);

  const IrcAttr *imaginary = irc_bits_attr(ctx, number, irc_dense_number(&ctx->scratch, dense, first + 1));
  return irc_complex_constant(b, irc_array_attr(ctx, IRC_ATTRS(value, imaginary)), element);
}

IrcValue *irc_hlo_element(IrcBuilder *b, IrcValue *tensor, size_t position) {
  IrcValue *source = irc_before_cast(tensor);
  const IrcOp *box = irc_defined_by(source, IRC_OP_TENSOR_FROM_ELEMENTS);
  if (box) return irc_tensor_from_elements_elements(box).items[position];
  if (irc_attr_is(irc_constant_of(source), IRC_ATTR_DENSE))
    return constant_element(b, irc_constant_of(source), position);

  IrcInts shape = tensor->type->shape;
  IrcValues indices = {IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, shape.count), shape.count, 0};
  for (size_t dim = shape.count, rest = position; dim--; rest /= (size_t)shape.items[dim])
    indices.items[dim] = irc_const_index(b, (int64_t)rest % shape.items[dim]);
  return irc_tensor_extract(b, tensor, indices);
}

IrcValue *irc_hlo_unbox(IrcBuilder *b, IrcValue *tensor) { return irc_hlo_element(b, tensor, 0); }

IrcValue *irc_hlo_extract(IrcBuilder *b, IrcValue *tensor, IrcValues indices) {
  IrcInts shape = tensor->type->shape, place = irc_hlo_static_values(b->ctx, indices);
  int64_t position = 0;
  for (size_t dim = 0; dim < shape.count; dim++) {
    if (place.items[dim] < 0 || place.items[dim] >= shape.items[dim]) return irc_tensor_extract(b, tensor, indices);
    position = irc_static_add(irc_static_mul(position, shape.items[dim]), place.items[dim]);
  }
  return position == IRC_DYNAMIC ? irc_tensor_extract(b, tensor, indices)
                                 : irc_hlo_element(b, tensor, (size_t)position);
}

bool irc_hlo_has_scalars(IrcValue *tensor) {
  tensor = irc_before_cast(tensor);
  return irc_defined_by(tensor, IRC_OP_TENSOR_FROM_ELEMENTS) || irc_attr_is(irc_constant_of(tensor), IRC_ATTR_DENSE);
}

// A single element is always a box. So is a short list of integers that is made from boxes, since it may be a shape.
bool irc_hlo_fits_box(IrcInts shape, const IrcType *element, IrcValues sources) {
  enum { LONGEST_LIST = 8 };
  size_t ones = 0;
  while (ones < shape.count && shape.items[ones] == 1) ones++;
  if (ones == shape.count) return true;

  if (shape.count > 1 || shape.items[0] < 1 || shape.items[0] > LONGEST_LIST || !irc_is_integer_or_index(element))
    return false;
  for (size_t i = 0; i < sources.count; i++)
    if (!irc_hlo_has_scalars(sources.items[i])) return false;
  return true;
}

static IrcValue *generate_box(IrcBuilder *b, const IrcType *type, IrcHloGenerator *generator, const void *data) {
  IrcArena *scratch = &b->ctx->scratch;
  IrcValues elements = {0};
  for (int64_t position = 0; position < irc_element_count(type); position++) {
    // A box has either one dimension, or one element.
    IrcValues indices = {0};
    while (indices.count < irc_type_rank(type)) IRC_PUSH(scratch, &indices, irc_const_index(b, position));

    IrcValue *element = generator(b, indices, data);
    if (!element) return NULL;
    IRC_PUSH(scratch, &elements, element);
  }
  return irc_tensor_from_elements(b, elements, type);
}

IrcValue *irc_hlo_generate(IrcBuilder *b, IrcValues sizes, const IrcType *element, IrcValues sources,
                           IrcHloGenerator *generator, const void *data) {
  IrcContext *ctx = b->ctx;
  IrcInts shape = irc_hlo_static_values(ctx, sizes);
  if (irc_hlo_fits_box(shape, element, sources))
    return generate_box(b, irc_tensor_type(ctx, shape, element), generator, data);

  IrcBuilder body;
  IrcValues outputs = IRC_VALUES(irc_hlo_empty(b, sizes, element)), indices = {0};
  IrcOp *generic =
      irc_begin_generic(b, IRC_NO_VALUES, outputs, IRC_ATTRS(irc_identity_map(ctx, shape.count)), NULL, &body);
  while (indices.count < shape.count)
    IRC_PUSH(&ctx->scratch, &indices, irc_linalg_index(&body, (int64_t)indices.count));

  IrcValue *value = generator(&body, indices, data);
  if (!value) return NULL;
  irc_linalg_yield(&body, IRC_VALUES(value));
  return irc_result(generic);
}

// Computing with scalars.

IrcValue *irc_hlo_compute(IrcBuilder *b, const IrcOpDef *def, IrcValues scalars, const IrcType *result) {
  return irc_evaluate(&(IrcEvaluator){b, def, .result = result}, def->computes, scalars);
}

IrcValue *irc_hlo_convert(IrcBuilder *b, IrcValue *scalar, const IrcType *element) {
  // The formula has no way between an index and a float.
  const IrcType *i64 = irc_i64_type(b->ctx);
  if (irc_is_index(scalar->type) && !irc_is_integer_or_index(element)) scalar = irc_convert_int(b, scalar, i64, true);
  if (irc_is_index(element) && !irc_is_integer_or_index(scalar->type)) scalar = irc_hlo_convert(b, scalar, i64);

  return scalar->type == element ? scalar : irc_hlo_compute(b, &irc_stablehlo_convert_def, IRC_VALUES(scalar), element);
}

// An index may have 32 bits, so a wider integer is limited before it is converted.
IrcValue *irc_hlo_to_index(IrcBuilder *b, IrcValue *integer) {
  IrcContext *ctx = b->ctx;
  const IrcType *i64 = irc_i64_type(ctx);
  if (irc_is_index(integer->type)) return integer;

  bool is_signed = integer->type->signedness != IRC_UNSIGNED;
  IrcValue *value = irc_with_signedness(b, integer, irc_signless_type(ctx, integer->type));
  const IrcAttr *constant = irc_constant_of(value);
  if (constant) {
    IrcInt bits = irc_attr_bits(constant);
    int64_t number = is_signed ? irc_int_signed(bits) : (int64_t)(bits.low > INT64_MAX ? INT64_MAX : bits.low);
    if (number >= INT32_MIN && number <= INT32_MAX) return irc_const_index(b, number);
  }
  if (value->type->width + !is_signed <= 32) return irc_convert_int(b, value, ctx->index, is_signed);

  IrcValue *all_ones = irc_const_index(b, -1);
  IrcValue *highest_index = irc_arith_shrui(b, all_ones, irc_const_index(b, 1));
  IrcValue *highest = irc_convert_int(b, highest_index, i64, true);
  value = (is_signed ? irc_arith_minsi : irc_arith_minui)(b, irc_convert_int(b, value, i64, is_signed), highest);
  if (is_signed) value = irc_arith_maxsi(b, value, irc_arith_xori(b, highest, irc_const_int(b, i64, -1)));
  return irc_convert_int(b, value, ctx->index, true);
}

IrcValue *irc_hlo_clamped_index(IrcBuilder *b, IrcValue *integer, IrcValue *most) {
  IrcContext *ctx = b->ctx;
  bool is_signed = integer->type->signedness != IRC_UNSIGNED;
  IrcValue *value = irc_with_signedness(b, integer, irc_signless_type(ctx, integer->type));
  if (irc_is_int_constant(most, 0)) return most;

  // The work is done in a type that holds both numbers, whatever the width of an index.
  const IrcType *common = irc_is_index(value->type) || value->type->width <= 32 ? ctx->index : irc_i64_type(ctx);
  value = irc_hlo_fold(b, irc_convert_int(b, value, common, is_signed));
  if (is_signed) value = irc_hlo_fold(b, irc_arith_maxsi(b, value, irc_const_int(b, common, 0)));
  value = irc_hlo_fold(b, irc_arith_minui(b, value, irc_hlo_fold(b, irc_convert_int(b, most, common, true))));
  return irc_hlo_fold(b, irc_convert_int(b, value, ctx->index, true));
}

IrcValues irc_hlo_indices(IrcBuilder *b, IrcValue *shape) {
  IrcValues indices = {0};
  while ((int64_t)indices.count < irc_element_count(shape->type)) {
    IrcValue *index = irc_hlo_to_index(b, irc_hlo_element(b, shape, indices.count));
    IRC_PUSH(&b->ctx->scratch, &indices, index);
  }
  return indices;
}

IrcValues irc_hlo_apply(IrcBuilder *b, const IrcRegion *region, IrcValues scalars) {
  const IrcBlock *block = region->first;
  IrcTable copies = {.arena = &b->ctx->scratch};
  for (size_t i = 0; i < scalars.count; i++) {
    const IrcValue *argument = block->arguments.items[i];
    irc_map_put(&copies, argument, irc_hlo_box(b, irc_hlo_convert(b, scalars.items[i], argument->type->element)));
  }
  for (const IrcOp *op = block->first; op != block->last; op = op->next) irc_clone_op(b, op, &copies);

  IrcValues results = irc_values_copy(b->ctx, irc_hlo_returned(region));
  for (size_t i = 0; i < results.count; i++) {
    IrcValue *copy = irc_map_get(&copies, results.items[i]);
    results.items[i] = irc_hlo_unbox(b, copy ? copy : results.items[i]);
  }
  return results;
}
