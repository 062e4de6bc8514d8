// The checks of ops that make one memref from another. The lowering trusts what a result type says is static,
// so each check compares that with what follows from the source.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/memref/memref.h"
#include "compiler/ir/affine.h"

static const IrcType *source_type(const IrcOp *op) { return op->operands[0]->type; }

static IrcStatus cannot_view(IrcContext *ctx, const IrcOp *op, const char *reason) {
  return irc_op_error(ctx, op, "cannot make %s from %s: %s", irc_type_text(ctx, irc_result(op)->type),
                      irc_type_text(ctx, source_type(op)), reason);
}

static IrcStatus verify_same_memory(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = source_type(op), *to = irc_result(op)->type;
  if (from->element != to->element) return cannot_view(ctx, op, "the element types differ");
  return from->space == to->space ? IRC_OK : cannot_view(ctx, op, "the memory spaces differ");
}

// The stride of a dimension of size 1 is never used.
static bool layout_fits(const IrcType *type, int64_t offset, const int64_t *strides) {
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->shape.items[dim] != 1 && !irc_sizes_are_compatible(type->strides.items[dim], strides[dim])) return false;
  return irc_sizes_are_compatible(type->offset, offset);
}

static IrcStatus verify_layout(IrcContext *ctx, const IrcOp *op, int64_t offset, IrcInts strides) {
  if (layout_fits(irc_result(op)->type, offset, strides.items)) return IRC_OK;
  return cannot_view(
      ctx, op,
      irc_format(&ctx->scratch, "its layout would be %s", irc_attr_text(ctx, irc_strided_attr(ctx, strides, offset))));
}

IrcStatus irc_memref_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = source_type(op), *to = irc_result(op)->type;
  IRC_TRY(verify_same_memory(ctx, op));
  if (from->is_unranked && to->is_unranked) return cannot_view(ctx, op, "one side must be ranked");
  if (!irc_shapes_are_compatible(from, to)) return cannot_view(ctx, op, "the shapes differ");
  if (from->is_unranked || to->is_unranked || from->layout == to->layout) return IRC_OK;
  return from->is_strided && to->is_strided ? verify_layout(ctx, op, from->offset, from->strides)
                                            : cannot_view(ctx, op, "the layouts differ");
}

IrcStatus irc_memref_memory_space_cast_verify(IrcContext *ctx, const IrcOp *op) {
  IrcType moved = *source_type(op);
  moved.space = irc_result(op)->type->space;
  return irc_intern_type(ctx, &moved) == irc_result(op)->type
             ? IRC_OK
             : cannot_view(ctx, op, "only the memory space may change");
}

// The offsets, sizes and strides of subview and reinterpret_cast.
static IrcStatus verify_lists(IrcContext *ctx, const IrcOp *op, size_t offset_count, size_t rank) {
  static const char *const names[] = {"offsets", "sizes", "strides"};
  for (size_t i = 0; i < IRC_COUNT(names); i++)
    IRC_TRY(irc_verify_mixed(ctx, op, names[i], irc_mixed_list(op, i + 1, i), i ? rank : offset_count));
  IrcInts sizes = irc_memref_subview_static_sizes(op);
  for (size_t dim = 0; dim < rank; dim++)
    if (sizes.items[dim] < 0 && sizes.items[dim] != IRC_DYNAMIC)
      return irc_op_error(ctx, op, "needs sizes that are not negative");
  return verify_same_memory(ctx, op);
}

static int64_t subview_stride(const IrcOp *op, size_t dim) {
  return irc_static_mul(source_type(op)->strides.items[dim], irc_memref_subview_static_strides(op).items[dim]);
}

// Where adjacent dimensions of size 1 leave a choice, the stride decides.
const bool *irc_subview_dropped_dims(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  IrcInts sizes = irc_memref_subview_static_sizes(op);
  bool *dropped = IRC_NEW_ARRAY(&ctx->scratch, bool, sizes.count + 1);
  size_t kept = 0, rank = irc_type_rank(result);
  for (size_t dim = 0; dim < sizes.count; dim++) {
    bool matches = kept < rank && sizes.items[dim] == result->shape.items[kept];
    if (matches && sizes.items[dim] == 1 && subview_stride(op, dim) != result->strides.items[kept]) {
      size_t later = 0, needed = 0;
      while (dim + 1 + later < sizes.count && sizes.items[dim + 1 + later] == 1) later++;
      while (kept + needed < rank && result->shape.items[kept + needed] == 1) needed++;
      matches = later < needed;
    }
    if (!matches && sizes.items[dim] != 1) return NULL;
    dropped[dim] = !matches;
    kept += matches;
  }
  return kept == rank ? dropped : NULL;
}

static bool slice_is_outside(int64_t extent, int64_t offset, int64_t size, int64_t step) {
  if (offset < 0 && offset != IRC_DYNAMIC) return true;
  if (extent == IRC_DYNAMIC || offset == IRC_DYNAMIC || !size) return false;
  int64_t last = irc_static_add(offset, irc_static_mul(irc_static_add(size, -1), step));
  return offset >= extent || last >= extent;
}

IrcStatus irc_memref_subview_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op);
  size_t rank = irc_type_rank(source);
  IRC_TRY(verify_lists(ctx, op, rank, rank));
  const bool *dropped = irc_subview_dropped_dims(ctx, op);
  if (!dropped) return cannot_view(ctx, op, "its shape is not the sizes, with or without those of 1");
  IrcInts offsets = irc_memref_subview_static_offsets(op), sizes = irc_memref_subview_static_sizes(op), strides = {0};
  int64_t offset = source->offset;
  for (size_t dim = 0; dim < rank; dim++) {
    if (slice_is_outside(source->shape.items[dim], offsets.items[dim], sizes.items[dim],
                         irc_memref_subview_static_strides(op).items[dim]))
      return irc_op_error(ctx, op, "runs outside dimension %zu of %s", dim, irc_type_text(ctx, source));
    offset = irc_static_add(offset, irc_static_mul(offsets.items[dim], source->strides.items[dim]));
    if (!dropped[dim]) IRC_PUSH(&ctx->scratch, &strides, subview_stride(op, dim));
  }
  return verify_layout(ctx, op, offset, strides);
}

IrcStatus irc_memref_reinterpret_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  IRC_TRY(verify_lists(ctx, op, 1, irc_type_rank(result)));
  if (!irc_shapes_are_compatible(result,
                                 irc_tensor_type(ctx, irc_memref_reinterpret_cast_static_sizes(op), result->element)))
    return cannot_view(ctx, op, "its shape is not the sizes");
  return verify_layout(ctx, op, irc_memref_reinterpret_cast_static_offsets(op).items[0],
                       irc_memref_reinterpret_cast_static_strides(op));
}

bool irc_is_reassociation_attr(const IrcAttr *attr) {
  for (size_t i = 0; i < attr->items.count; i++) {
    const IrcAttr *group = attr->items.items[i];
    if (group->kind != IRC_ATTR_ARRAY) return false;
    for (size_t j = 0; j < group->items.count; j++)
      if (group->items.items[j]->kind != IRC_ATTR_INTEGER) return false;
  }
  return attr->kind == IRC_ATTR_ARRAY;
}

static IrcStatus verify_reassociation(IrcContext *ctx, const IrcOp *op, const IrcType *collapsed,
                                      const IrcType *expanded) {
  const IrcAttr *groups = irc_memref_collapse_shape_reassociation(op);
  size_t dim = 0;
  IRC_TRY(verify_same_memory(ctx, op));
  IRC_TRY(
      irc_expect_count(ctx, op, "a group for each collapsed dimension", groups->items.count, irc_type_rank(collapsed)));
  if (!groups->items.count)
    return irc_element_count(expanded) == 1 ? IRC_OK : cannot_view(ctx, op, "only dimensions of size 1 can vanish");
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
      return cannot_view(ctx, op, "a collapsed size is not the product of its group");
  }
  return irc_expect_count(ctx, op, "groups that cover the expanded dimensions", dim, irc_type_rank(expanded));
}

// A group's stride is that of its innermost dimension whose size is not 1, and the others must follow on from it.
IrcStatus irc_memref_collapse_shape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op), *result = irc_result(op)->type;
  const IrcAttr *groups = irc_memref_collapse_shape_reassociation(op);
  IrcInts strides = {0};
  IRC_TRY(verify_reassociation(ctx, op, result, source));
  for (size_t group = 0, start = 0; group < groups->items.count; start += irc_group_size(groups, group++)) {
    int64_t stride = IRC_DYNAMIC, next = IRC_DYNAMIC;
    for (size_t dim = start + irc_group_size(groups, group), seen = 0; dim-- > start;) {
      int64_t size = source->shape.items[dim];
      if (size == 1) continue;
      if (size != IRC_DYNAMIC && size && next && !irc_sizes_are_compatible(next, source->strides.items[dim]))
        return cannot_view(ctx, op, "the dimensions of a group are not contiguous");
      if (!seen++ && size != IRC_DYNAMIC) stride = source->strides.items[dim];
      next = irc_static_mul(source->strides.items[dim], size);
    }
    IRC_PUSH(&ctx->scratch, &strides, stride);
  }
  return verify_layout(ctx, op, source->offset, strides);
}

IrcStatus irc_memref_expand_shape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op), *result = irc_result(op)->type;
  const IrcAttr *groups = irc_memref_expand_shape_reassociation(op);
  IrcMixedList shape =
      irc_mixed_list(op, IRC_MEMREF_EXPAND_SHAPE_OUTPUT_SHAPE, IRC_MEMREF_EXPAND_SHAPE_STATIC_OUTPUT_SHAPE);
  size_t dim = irc_type_rank(result);
  IrcInts strides = {IRC_NEW_ARRAY(&ctx->scratch, int64_t, dim), dim, 0};
  IRC_TRY(verify_reassociation(ctx, op, source, result));
  IRC_TRY(irc_verify_mixed(ctx, op, "output sizes", shape, dim));
  if (!irc_shapes_are_compatible(result, irc_tensor_type(ctx, shape.numbers, result->element)))
    return cannot_view(ctx, op, "its shape is not the output shape");
  for (size_t group = groups->items.count; group--;) {
    int64_t stride = source->strides.items[group];
    for (size_t n = irc_group_size(groups, group); n; n--) {
      strides.items[--dim] = stride;
      stride = result->shape.items[dim] ? irc_static_mul(stride, result->shape.items[dim]) : IRC_DYNAMIC;
    }
  }
  return verify_layout(ctx, op, source->offset, strides);
}

IrcStatus irc_memref_reshape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *shape = irc_memref_reshape_shape(op)->type, *result = irc_result(op)->type;
  if (irc_type_rank(shape) != 1 || !irc_is_signless_or_index(shape->element))
    return irc_op_error(ctx, op, "needs a shape that is a 1-D memref of integers");
  if (source_type(op)->layout || result->layout) return cannot_view(ctx, op, "both need the identity layout");
  if (!result->is_unranked && shape->shape.items[0] != (int64_t)irc_type_rank(result))
    return cannot_view(ctx, op, "its rank is not the length of the shape");
  return verify_same_memory(ctx, op);
}

IrcStatus irc_memref_transpose_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op);
  const IrcAttr *map = irc_memref_transpose_permutation(op);
  IrcInts shape = {0}, strides = {0};
  if (!irc_map_is_permutation(map) || map->dim_count != irc_type_rank(source))
    return irc_op_error(ctx, op, "needs a permutation of its source's dimensions");
  for (size_t i = 0; i < map->dim_count; i++) {
    IRC_PUSH(&ctx->scratch, &shape, source->shape.items[map->exprs.items[i]->value]);
    IRC_PUSH(&ctx->scratch, &strides, source->strides.items[map->exprs.items[i]->value]);
  }
  if (!irc_ints_equal(shape, irc_result(op)->type->shape))
    return cannot_view(ctx, op, "its shape is not the permuted one");
  IRC_TRY(verify_same_memory(ctx, op));
  return verify_layout(ctx, op, source->offset, strides);
}

IrcStatus irc_memref_view_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op), *result = irc_result(op)->type;
  if (irc_type_rank(source) != 1 || source->element != irc_i8_type(ctx))
    return irc_op_error(ctx, op, "needs a source that is a 1-D memref of i8");
  if (source->layout || result->layout) return cannot_view(ctx, op, "both need the identity layout");
  if (source->space != result->space) return cannot_view(ctx, op, "the memory spaces differ");
  return irc_expect_count(ctx, op, "an operand for each dynamic size", irc_memref_view_sizes(op).count,
                          irc_count_dynamic(result->shape));
}

IrcStatus irc_memref_extract_strided_metadata_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *base = irc_result(op)->type;
  if (irc_type_rank(base) || base->offset) return cannot_view(ctx, op, "the base buffer has rank 0 and no offset");
  IRC_TRY(irc_expect_count(ctx, op, "a size and a stride for each dimension", op->result_count - 2,
                           2 * irc_type_rank(source_type(op))));
  return verify_same_memory(ctx, op);
}

IrcStatus irc_memref_assume_alignment_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t alignment = irc_memref_assume_alignment_alignment(op);
  return alignment > 0 && !(alignment & (alignment - 1))
             ? IRC_OK
             : irc_op_error(ctx, op, "needs an alignment that is a power of two");
}

IrcStatus irc_memref_distinct_objects_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->operand_count) return irc_op_error(ctx, op, "needs at least one operand");
  return irc_expect_types(ctx, op, "its results", irc_results(op), irc_types_of(ctx, irc_operands(op)));
}
