// Checks of the ops that make vectors and move their elements.
#include <inttypes.h>

#include "compiler/dialect/vector/verify.h"

IrcStatus irc_expect_one_element_type(IrcContext *ctx, const IrcOp *op, const IrcType *a, const IrcType *b) {
  if (irc_element_or_self(a) == irc_element_or_self(b)) return IRC_OK;
  return irc_op_error(ctx, op, "needs one element type, but got %s and %s", irc_type_text(ctx, a),
                      irc_type_text(ctx, b));
}

IrcStatus irc_expect_distinct_dims(IrcContext *ctx, const IrcOp *op, IrcInts dims, const IrcType *vector,
                                   bool **is_named) {
  *is_named = IRC_NEW_ARRAY(&ctx->scratch, bool, irc_type_rank(vector));
  for (size_t i = 0; i < dims.count; i++) {
    int64_t dim = dims.items[i];
    if ((uint64_t)dim >= irc_type_rank(vector))
      return irc_op_error(ctx, op, "names dimension %" PRId64 ", which %s lacks", dim, irc_type_text(ctx, vector));
    if ((*is_named)[dim]) return irc_op_error(ctx, op, "names dimension %" PRId64 " twice", dim);
    (*is_named)[dim] = true;
  }
  return IRC_OK;
}

static IrcStatus cannot_turn(IrcContext *ctx, const IrcOp *op, const char *reason) {
  return irc_op_error(ctx, op, "cannot turn %s into %s: %s", irc_type_text(ctx, op->operands[0]->type),
                      irc_type_text(ctx, irc_result(op)->type), reason);
}

IrcStatus irc_vector_broadcast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if (from == to->element) return IRC_OK;
  if (!irc_is_vector(from) || from->element != to->element)
    return cannot_turn(ctx, op, "the source must be the element type, or a vector of it");
  if (irc_type_rank(from) > irc_type_rank(to)) return cannot_turn(ctx, op, "the rank would fall");
  for (size_t dim = 0, added = irc_type_rank(to) - irc_type_rank(from); dim < irc_type_rank(from); dim++) {
    bool is_scalable = irc_is_scalable_dim(from, dim);
    if (from->shape.items[dim] == 1 && !is_scalable) continue;
    if (from->shape.items[dim] != to->shape.items[added + dim] || is_scalable != irc_is_scalable_dim(to, added + dim))
      return cannot_turn(ctx, op, "only a dimension of size 1 can change");
  }
  return IRC_OK;
}

static IrcStatus verify_elements(IrcContext *ctx, const IrcOp *op, const IrcType *vector, size_t count) {
  if (vector->scalable) return irc_op_error(ctx, op, "needs a vector of fixed size");
  return irc_expect_count(ctx, op, "a value for each element", count, (size_t)irc_element_count(vector));
}

IrcStatus irc_vector_from_elements_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_elements(ctx, op, irc_result(op)->type, op->operand_count);
}

IrcStatus irc_vector_to_elements_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_elements(ctx, op, op->operands[0]->type, op->result_count);
}

IrcStatus irc_vector_step_verify(IrcContext *ctx, const IrcOp *op) {
  enum { NARROWEST_STEP = 8 };
  const IrcType *element = irc_result(op)->type->element;
  if (irc_is_index(element) || (irc_is_signless(element) && element->width >= NARROWEST_STEP)) return IRC_OK;
  return irc_op_error(ctx, op, "needs elements that are index, or signless integers of at least %d bits",
                      NARROWEST_STEP);
}

IrcStatus irc_vector_create_mask_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_count(ctx, op, "a size for each dimension, or one for rank 0", op->operand_count,
                          irc_max(1, irc_type_rank(irc_result(op)->type)));
}

IrcStatus irc_vector_constant_mask_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcInts sizes = irc_vector_constant_mask_mask_dim_sizes(op);
  size_t zeros = 0;
  IRC_TRY(irc_expect_count(ctx, op, "a size for each dimension, or one for rank 0", sizes.count,
                           irc_max(1, irc_type_rank(type))));
  for (size_t dim = 0; dim < sizes.count; dim++) {
    int64_t size = sizes.items[dim], limit = irc_type_rank(type) ? type->shape.items[dim] : 1;
    if (size < 0 || size > limit)
      return irc_op_error(ctx, op, "needs size %" PRId64 " to be from 0 to %" PRId64, size, limit);
    if (irc_is_scalable_dim(type, dim) && size && size != limit)
      return irc_op_error(ctx, op, "needs a scalable dimension to be all true or all false");
    zeros += !size;
  }
  return zeros && zeros < sizes.count ? irc_op_error(ctx, op, "needs every size to be 0 if one is") : IRC_OK;
}

static IrcStatus verify_position(IrcContext *ctx, const IrcOp *op, IrcMixedList position, const IrcType *vector,
                                 IrcValue *part) {
  size_t length = position.numbers.count;
  IRC_TRY(irc_verify_mixed(ctx, op, "indices", position, length));
  if (length > irc_type_rank(vector))
    return irc_op_error(ctx, op, "has %zu indices, which is too many for %s", length, irc_type_text(ctx, vector));
  for (size_t dim = 0; dim < length; dim++) {
    int64_t index = position.numbers.items[dim];
    if (index != IRC_DYNAMIC && (index < IRC_POISON_POSITION || index >= vector->shape.items[dim]))
      return irc_op_error(ctx, op, "has index %" PRId64 ", which is outside dimension %zu of %s", index, dim,
                          irc_type_text(ctx, vector));
  }
  const IrcType *rest = irc_vector_of_shape(ctx, irc_trailing_shape(ctx, vector, length), vector->element);
  // Some releases of MLIR let a vector of one element stand for it.
  bool is_one_element = irc_is_vector(part->type) && part->type->element == vector->element && !part->type->scalable &&
                        irc_element_count(part->type) == 1 && irc_type_rank(part->type) <= 1;
  if (length == irc_type_rank(vector) && is_one_element) return IRC_OK;
  return irc_expect_vector_type(ctx, op, "what is at that position", part,
                                length == irc_type_rank(vector) ? vector->element : rest);
}

IrcStatus irc_vector_extract_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_position(ctx, op,
                         irc_mixed_list(op, IRC_VECTOR_EXTRACT_DYNAMIC_POSITION, IRC_VECTOR_EXTRACT_STATIC_POSITION),
                         op->operands[0]->type, irc_result(op));
}

IrcStatus irc_vector_insert_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_position(ctx, op,
                         irc_mixed_list(op, IRC_VECTOR_INSERT_DYNAMIC_POSITION, IRC_VECTOR_INSERT_STATIC_POSITION),
                         irc_result(op)->type, op->operands[0]);
}

static IrcStatus verify_unit_strides(IrcContext *ctx, const IrcOp *op, const IrcAttr *array, size_t count) {
  IrcInts strides = irc_vector_positions(ctx, array);
  IRC_TRY(irc_expect_count(ctx, op, "a stride for each dimension of the slice", strides.count, count));
  for (size_t i = 0; i < count; i++)
    if (strides.items[i] != 1) return irc_op_error(ctx, op, "needs every stride to be 1");
  return IRC_OK;
}

static IrcStatus verify_span(IrcContext *ctx, const IrcOp *op, const IrcType *vector, size_t dim, int64_t offset,
                             int64_t size) {
  if (offset >= 0 && size >= 1 && size <= vector->shape.items[dim] - offset) return IRC_OK;
  return irc_op_error(ctx, op,
                      "has a slice of size %" PRId64 " at offset %" PRId64 ", which does not fit dimension %zu of %s",
                      size, offset, dim, irc_type_text(ctx, vector));
}

IrcStatus irc_vector_extract_strided_slice_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type;
  IrcInts offsets = irc_vector_positions(ctx, irc_vector_extract_strided_slice_offsets(op)),
          sizes = irc_vector_positions(ctx, irc_vector_extract_strided_slice_sizes(op));
  IrcVectorShape shape = irc_trailing_shape(ctx, source, 0);
  IRC_TRY(irc_expect_count(ctx, op, "a size for each offset", sizes.count, offsets.count));
  if (offsets.count > irc_type_rank(source))
    return irc_op_error(ctx, op, "has %zu offsets, which is too many for %s", offsets.count,
                        irc_type_text(ctx, source));
  for (size_t dim = 0; dim < offsets.count; dim++) {
    IRC_TRY(verify_span(ctx, op, source, dim, offsets.items[dim], sizes.items[dim]));
    if (irc_is_scalable_dim(source, dim) && sizes.items[dim] != source->shape.items[dim])
      return irc_op_error(ctx, op, "needs all of scalable dimension %zu", dim);
    shape.sizes.items[dim] = sizes.items[dim];
  }
  IRC_TRY(verify_unit_strides(ctx, op, irc_vector_extract_strided_slice_strides(op), offsets.count));
  return irc_expect_vector_type(ctx, op, "its result", irc_result(op),
                                irc_vector_of_shape(ctx, shape, source->element));
}

IrcStatus irc_vector_insert_strided_slice_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *slice = op->operands[0]->type, *dest = irc_result(op)->type;
  IrcInts offsets = irc_vector_positions(ctx, irc_vector_insert_strided_slice_offsets(op));
  IRC_TRY(irc_expect_one_element_type(ctx, op, slice, dest));
  IRC_TRY(irc_expect_count(ctx, op, "an offset for each dimension", offsets.count, irc_type_rank(dest)));
  IRC_TRY(verify_unit_strides(ctx, op, irc_vector_insert_strided_slice_strides(op), irc_type_rank(slice)));
  if (irc_type_rank(slice) > irc_type_rank(dest))
    return irc_op_error(ctx, op, "has a slice of higher rank than its destination");
  for (size_t dim = 0, skipped = irc_type_rank(dest) - irc_type_rank(slice); dim < offsets.count; dim++) {
    int64_t size = dim < skipped ? 1 : slice->shape.items[dim - skipped];
    IRC_TRY(verify_span(ctx, op, dest, dim, offsets.items[dim], size));
    if (dim < skipped) continue;
    bool is_scalable = irc_is_scalable_dim(dest, dim);
    if (irc_is_scalable_dim(slice, dim - skipped) != is_scalable || (is_scalable && size != dest->shape.items[dim]))
      return irc_op_error(ctx, op, "needs all of scalable dimension %zu", dim);
  }
  return IRC_OK;
}

IrcStatus irc_vector_shuffle_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *v1 = op->operands[0]->type, *v2 = op->operands[1]->type;
  IrcInts mask = irc_vector_shuffle_mask(op);
  if (v1->scalable || v2->scalable) return irc_op_error(ctx, op, "needs vectors of fixed size");
  if (!mask.count) return irc_op_error(ctx, op, "needs a mask that is not empty");
  if (irc_type_rank(v1) != irc_type_rank(v2) || irc_shuffle_type(ctx, v1, 1) != irc_shuffle_type(ctx, v2, 1))
    return irc_op_error(ctx, op, "needs operands that differ only in their first size, but got %s and %s",
                        irc_type_text(ctx, v1), irc_type_text(ctx, v2));
  int64_t limit = irc_type_rank(v1) ? irc_static_add(v1->shape.items[0], v2->shape.items[0]) : 2;
  for (size_t i = 0; i < mask.count; i++)
    if (mask.items[i] < IRC_POISON_POSITION || mask.items[i] >= limit)
      return irc_op_error(ctx, op, "has index %" PRId64 ", but only %" PRId64 " to pick from", mask.items[i], limit);
  return irc_expect_vector_type(ctx, op, "its result", irc_result(op), irc_shuffle_type(ctx, v1, mask.count));
}

IrcStatus irc_vector_transpose_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type;
  IrcInts permutation = irc_vector_transpose_permutation(op);
  IrcVectorShape shape = {0};
  bool *is_named;
  IRC_TRY(irc_expect_count(ctx, op, "a permutation of all dimensions", permutation.count, irc_type_rank(source)));
  IRC_TRY(irc_expect_distinct_dims(ctx, op, permutation, source, &is_named));
  for (size_t i = 0; i < permutation.count; i++) irc_take_dimension(ctx, &shape, source, (size_t)permutation.items[i]);
  return irc_expect_vector_type(ctx, op, "its result", irc_result(op),
                                irc_vector_of_shape(ctx, shape, source->element));
}

static size_t count_scalable(const IrcType *vector) {
  size_t count = 0;
  for (size_t dim = 0; dim < irc_type_rank(vector); dim++) count += irc_is_scalable_dim(vector, dim);
  return count;
}

IrcStatus irc_vector_shape_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  IRC_TRY(irc_expect_one_element_type(ctx, op, from, to));
  if (irc_element_count(from) == irc_element_count(to) && count_scalable(from) == count_scalable(to)) return IRC_OK;
  return cannot_turn(ctx, op, "the numbers of elements differ");
}

IrcStatus irc_vector_bitcast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if (!irc_is_number(from->element) || !irc_is_number(to->element))
    return cannot_turn(ctx, op, "the elements must be numbers");
  if (irc_type_rank(from) != irc_type_rank(to)) return cannot_turn(ctx, op, "the ranks differ");
  for (size_t dim = 0; dim + 1 < irc_type_rank(from); dim++)
    if (from->shape.items[dim] != to->shape.items[dim]) return cannot_turn(ctx, op, "only the last size may change");
  return irc_row_bits(from) == irc_row_bits(to) ? IRC_OK
                                                : cannot_turn(ctx, op, "the rows have different numbers of bits");
}

IrcStatus irc_scalable_slice_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *first = op->operands[0]->type, *result = irc_result(op)->type;
  bool inserts = op->id == IRC_OP_VECTOR_SCALABLE_INSERT;
  IRC_TRY(irc_expect_one_element_type(ctx, op, first, result));
  if (!(inserts ? result : first)->scalable) return irc_op_error(ctx, op, "needs a scalable vector around the slice");
  if (irc_vector_scalable_insert_pos(op) % (inserts ? first : result)->shape.items[0] == 0) return IRC_OK;
  return irc_op_error(ctx, op, "needs a position that is a multiple of the length of the slice");
}

IrcStatus irc_vector_print_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->attrs[IRC_VECTOR_PRINT_STRING_LITERAL] || (!op->operand_count && !op->attrs[IRC_VECTOR_PRINT_PUNCTUATION]))
    return IRC_OK;
  return irc_op_error(ctx, op, "prints a string, so takes no value and no punctuation");
}
