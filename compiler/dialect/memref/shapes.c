#include "compiler/dialect/memref/shapes.h"

#include "compiler/dialect/memref_ops.h"

IrcStatus irc_cannot_make(IrcContext *ctx, const IrcOp *op, const char *reason) {
  return irc_op_error(ctx, op, "cannot make %s from %s: %s", irc_type_text(ctx, irc_result(op)->type),
                      irc_type_text(ctx, op->operands[0]->type), reason);
}

IrcStatus irc_verify_same_element(IrcContext *ctx, const IrcOp *op) {
  return op->operands[0]->type->element == irc_result(op)->type->element
             ? IRC_OK
             : irc_cannot_make(ctx, op, "the element types differ");
}

IrcStatus irc_verify_same_shape(IrcContext *ctx, const IrcOp *op) {
  if (irc_shapes_are_compatible(op->operands[0]->type, irc_result(op)->type)) return irc_verify_same_element(ctx, op);
  return irc_cannot_make(ctx, op, "the shapes differ");
}

IrcStatus irc_verify_dynamic_sizes(IrcContext *ctx, const IrcOp *op, IrcValues sizes) {
  return irc_expect_count(ctx, op, "an operand for each dynamic size", sizes.count,
                          irc_count_dynamic(irc_result(op)->type->shape));
}

IrcStatus irc_dim_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = op->operands[0]->type;
  if (type->is_unranked || irc_type_rank(type)) return IRC_OK;
  return irc_op_error(ctx, op, "needs an operand with dimensions, but got %s", irc_type_text(ctx, type));
}

IrcStatus irc_verify_slice_lists(IrcContext *ctx, const IrcOp *op, size_t offset_count, size_t rank) {
  IrcMixedList sizes = irc_slice_list(op, IRC_SLICE_SIZES);
  IRC_TRY(irc_verify_mixed(ctx, op, "offsets", irc_slice_list(op, IRC_SLICE_OFFSETS), offset_count));
  IRC_TRY(irc_verify_mixed(ctx, op, "sizes", sizes, rank));
  for (size_t dim = 0; dim < rank; dim++)
    if (sizes.numbers.items[dim] < 0 && sizes.numbers.items[dim] != IRC_DYNAMIC)
      return irc_op_error(ctx, op, "needs sizes that are not negative");
  return irc_verify_mixed(ctx, op, "strides", irc_slice_list(op, IRC_SLICE_STRIDES), rank);
}

static bool slice_is_outside(int64_t extent, int64_t offset, int64_t size, int64_t step) {
  if (offset < 0 && offset != IRC_DYNAMIC) return true;
  if (extent == IRC_DYNAMIC || offset == IRC_DYNAMIC || !size) return false;
  int64_t last = irc_static_add(offset, irc_static_mul(irc_static_add(size, -1), step));
  return offset >= extent || last >= extent;
}

IrcStatus irc_verify_slice_of(IrcContext *ctx, const IrcOp *op, const IrcType *whole) {
  IRC_TRY(irc_verify_slice_lists(ctx, op, irc_type_rank(whole), irc_type_rank(whole)));
  IrcInts offsets = irc_slice_list(op, IRC_SLICE_OFFSETS).numbers, sizes = irc_slice_list(op, IRC_SLICE_SIZES).numbers;
  IrcInts steps = irc_slice_list(op, IRC_SLICE_STRIDES).numbers;
  for (size_t dim = 0; dim < irc_type_rank(whole); dim++)
    if (slice_is_outside(whole->shape.items[dim], offsets.items[dim], sizes.items[dim], steps.items[dim]))
      return irc_op_error(ctx, op, "runs outside dimension %zu of %s", dim, irc_type_text(ctx, whole));
  return IRC_OK;
}

static bool is_dimension(const IrcAttr *attr) { return attr->kind == IRC_ATTR_INTEGER; }
static bool is_group(const IrcAttr *attr) { return irc_attr_is_array_of(attr, is_dimension); }
bool irc_is_reassociation_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, is_group); }

static bool may_have_one_element(const IrcType *type) {
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->shape.items[dim] != 1 && type->shape.items[dim] != IRC_DYNAMIC) return false;
  return true;
}

static IrcStatus verify_reassociation(IrcContext *ctx, const IrcOp *op, const IrcType *collapsed,
                                      const IrcType *expanded) {
  const IrcAttr *groups = irc_memref_collapse_shape_reassociation(op);
  size_t dim = 0;
  IRC_TRY(irc_verify_same_element(ctx, op));
  IRC_TRY(
      irc_expect_count(ctx, op, "a group for each collapsed dimension", groups->items.count, irc_type_rank(collapsed)));
  if (!groups->items.count)
    return may_have_one_element(expanded) ? IRC_OK : irc_cannot_make(ctx, op, "only dimensions of size 1 can vanish");
  for (size_t group = 0; group < groups->items.count; group++) {
    IrcAttrs members = groups->items.items[group]->items;
    int64_t size = 1;
    for (size_t i = 0; i < members.count; i++, dim++) {
      if (dim >= irc_type_rank(expanded) || irc_attr_int(members.items[i]) != (int64_t)dim)
        return irc_op_error(ctx, op, "needs groups that list each expanded dimension in order");
      size = size == IRC_DYNAMIC || expanded->shape.items[dim] == IRC_DYNAMIC
                 ? IRC_DYNAMIC
                 : irc_static_mul(size, expanded->shape.items[dim]);
    }
    if (!members.count || size != collapsed->shape.items[group])
      return irc_cannot_make(ctx, op, "a collapsed size is not the product of its group");
  }
  return irc_expect_count(ctx, op, "groups that cover the expanded dimensions", dim, irc_type_rank(expanded));
}

IrcStatus irc_verify_collapse(IrcContext *ctx, const IrcOp *op) {
  return verify_reassociation(ctx, op, irc_result(op)->type, op->operands[0]->type);
}

IrcStatus irc_verify_expand(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  IrcMixedList shape =
      irc_mixed_list(op, IRC_MEMREF_EXPAND_SHAPE_OUTPUT_SHAPE, IRC_MEMREF_EXPAND_SHAPE_STATIC_OUTPUT_SHAPE);
  IRC_TRY(verify_reassociation(ctx, op, op->operands[0]->type, result));
  IRC_TRY(irc_verify_mixed(ctx, op, "output sizes", shape, irc_type_rank(result)));
  return irc_shapes_are_compatible(result, irc_tensor_type(ctx, shape.numbers, result->element))
             ? IRC_OK
             : irc_cannot_make(ctx, op, "its shape is not the output shape");
}

IrcStatus irc_verify_reshape(IrcContext *ctx, const IrcOp *op) {
  const IrcType *shape = irc_memref_reshape_shape(op)->type, *result = irc_result(op)->type;
  if (irc_type_rank(shape) != 1 || !irc_is_signless_or_index(shape->element))
    return irc_op_error(ctx, op, "needs a shape that has one dimension, of integers");
  if (!result->is_unranked && shape->shape.items[0] != (int64_t)irc_type_rank(result))
    return irc_cannot_make(ctx, op, "its rank is not the length of the shape");
  return irc_verify_same_element(ctx, op);
}
