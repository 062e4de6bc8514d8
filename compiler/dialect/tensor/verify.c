#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/tensor/tensor.h"

// The last operand group holds the result's dynamic sizes.
IrcStatus irc_sized_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_verify_dynamic_sizes(ctx, op, irc_segment(op, op->def->operand_count - 1u));
}

IrcStatus irc_tensor_from_elements_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t count = irc_element_count(irc_result(op)->type);
  if (count == IRC_DYNAMIC) return irc_op_error(ctx, op, "needs a result with a static shape");
  return irc_expect_count(ctx, op, "an operand for each element", op->operand_count, (size_t)count);
}

static IrcStatus verify_element_region(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IRC_TRY(irc_verify_induction_variables(ctx, op, irc_type_rank(type), IRC_NO_TYPES));
  return irc_expect_types(ctx, op, "the element that it yields", irc_operands(op->regions[0]->first->last),
                          IRC_TYPES(type->element));
}

IrcStatus irc_tensor_generate_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_sized_verify(ctx, op));
  return verify_element_region(ctx, op);
}

static IrcStatus verify_slice(IrcContext *ctx, const IrcOp *op, const IrcType *slice, const IrcType *whole) {
  IRC_TRY(irc_verify_slice_of(ctx, op, whole));
  IrcInts sizes = irc_slice_list(op, IRC_SLICE_SIZES).numbers;
  if (slice->element == whole->element && irc_slice_dropped_dims(ctx, sizes, slice)) return IRC_OK;
  return irc_op_error(ctx, op, "needs its slice to be %s, with or without dimensions of size 1, but got %s",
                      irc_type_text(ctx, irc_tensor_type(ctx, sizes, whole->element)), irc_type_text(ctx, slice));
}

IrcStatus irc_tensor_extract_slice_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_slice(ctx, op, irc_result(op)->type, irc_tensor_extract_slice_source(op)->type);
}

IrcStatus irc_slice_insertion_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_slice(ctx, op, irc_tensor_insert_slice_source(op)->type, irc_tensor_insert_slice_dest(op)->type);
}

IrcStatus irc_tensor_cast_verify(IrcContext *ctx, const IrcOp *op) { return irc_verify_same_shape(ctx, op); }

static bool has_fixed_width(const IrcType *type) { return irc_is_integer(type) || irc_is_float(type); }

IrcStatus irc_tensor_bitcast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if (!has_fixed_width(from->element) || !has_fixed_width(to->element) || from->element->width != to->element->width)
    return irc_cannot_make(ctx, op, "the elements must be integers or floats of one width");
  return irc_shapes_are_compatible(from, to) ? IRC_OK : irc_cannot_make(ctx, op, "the shapes differ");
}

IrcStatus irc_tensor_collapse_shape_verify(IrcContext *ctx, const IrcOp *op) { return irc_verify_collapse(ctx, op); }
IrcStatus irc_tensor_expand_shape_verify(IrcContext *ctx, const IrcOp *op) { return irc_verify_expand(ctx, op); }

IrcStatus irc_tensor_reshape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if (irc_has_static_shape(from) && irc_has_static_shape(to) && irc_element_count(from) != irc_element_count(to))
    return irc_cannot_make(ctx, op, "the numbers of elements differ");
  return irc_verify_reshape(ctx, op);
}

IrcStatus irc_tensor_concat_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  size_t rank = irc_type_rank(result), joined = (size_t)irc_tensor_concat_dim(op);
  if (!op->operand_count) return irc_op_error(ctx, op, "needs at least one operand");
  if (joined >= rank) return irc_op_error(ctx, op, "needs a dimension less than the rank, %zu", rank);
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcType *input = op->operands[i]->type;
    if (input->element != result->element || irc_type_rank(input) != rank)
      return irc_op_error(ctx, op, "needs operands with the rank and element type of %s, but got %s",
                          irc_type_text(ctx, result), irc_type_text(ctx, input));
  }
  return IRC_OK;
}

IrcStatus irc_tensor_pad_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = irc_tensor_pad_source(op)->type;
  IrcMixedList low = irc_mixed_list(op, IRC_TENSOR_PAD_LOW, IRC_TENSOR_PAD_STATIC_LOW);
  IrcMixedList high = irc_mixed_list(op, IRC_TENSOR_PAD_HIGH, IRC_TENSOR_PAD_STATIC_HIGH);
  size_t rank = irc_type_rank(source);
  IRC_TRY(irc_verify_mixed(ctx, op, "low paddings", low, rank));
  IRC_TRY(irc_verify_mixed(ctx, op, "high paddings", high, rank));
  IRC_TRY(irc_verify_same_element(ctx, op));
  return verify_element_region(ctx, op);
}

// `slices` has the leading dimensions of `indices`, and then those of `whole`, of which the indexed ones have size 1
// or are all left out.
static IrcStatus verify_indexed_slices(IrcContext *ctx, const IrcOp *op, const IrcType *whole, const IrcType *slices) {
  const IrcType *indices = op->operands[op->operand_count - 1]->type;
  IrcInts dims = irc_attr_ints(op->attrs[0]), full = {0}, reduced = {0};
  const char *name = op->def->attrs[0].name;
  if (!irc_is_signless_or_index(indices->element)) return irc_op_error(ctx, op, "needs indices that are integers");
  if (!dims.count) return irc_op_error(ctx, op, "needs at least one dimension in '%s'", name);
  for (size_t i = 0; i < dims.count; i++)
    if (dims.items[i] <= (i ? dims.items[i - 1] : -1) || dims.items[i] >= (int64_t)irc_type_rank(whole))
      return irc_op_error(ctx, op, "needs '%s' to be increasing dimensions of %s", name, irc_type_text(ctx, whole));
  if (!irc_type_rank(indices) || IRC_LAST(indices->shape) != (int64_t)dims.count)
    return irc_op_error(ctx, op, "needs indices whose last dimension is as long as '%s'", name);
  for (size_t dim = 0; dim + 1 < irc_type_rank(indices); dim++)
    IRC_PUSH(&ctx->scratch, &full, indices->shape.items[dim]);
  IRC_PUSH_ALL(&ctx->scratch, &reduced, full);
  for (size_t dim = 0, next = 0; dim < irc_type_rank(whole); dim++) {
    bool is_indexed = next < dims.count && dims.items[next] == (int64_t)dim;
    next += is_indexed;
    IRC_PUSH(&ctx->scratch, &full, is_indexed ? 1 : whole->shape.items[dim]);
    if (!is_indexed) IRC_PUSH(&ctx->scratch, &reduced, whole->shape.items[dim]);
  }
  if (slices->element == whole->element &&
      (irc_ints_equal(slices->shape, full) || irc_ints_equal(slices->shape, reduced)))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs its slices to be %s or %s, but got %s",
                      irc_type_text(ctx, irc_tensor_type(ctx, full, whole->element)),
                      irc_type_text(ctx, irc_tensor_type(ctx, reduced, whole->element)), irc_type_text(ctx, slices));
}

IrcStatus irc_tensor_gather_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_indexed_slices(ctx, op, irc_tensor_gather_source(op)->type, irc_result(op)->type);
}

IrcStatus irc_tensor_scatter_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *dest = irc_tensor_scatter_dest(op)->type;
  IRC_TRY(verify_indexed_slices(ctx, op, dest, irc_tensor_scatter_source(op)->type));
  if (!irc_tensor_scatter_unique(op)) return irc_op_error(ctx, op, "must be marked 'unique'");
  return irc_expect_types(ctx, op, "its result", irc_results(op), IRC_TYPES(dest));
}
