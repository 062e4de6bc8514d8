// The checks of ops that make one memref from another. The lowering trusts what a result type says is static,
// so each check compares that with what follows from the source. Only a cast may promise more than that.
#include "compiler/dialect/memref/memref.h"
#include "compiler/ir/affine.h"

static const IrcType *source_type(const IrcOp *op) { return op->operands[0]->type; }

static IrcStatus verify_same_memory(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = source_type(op), *to = irc_result(op)->type;
  IRC_TRY(irc_verify_same_element(ctx, op));
  return from->space == to->space ? IRC_OK : irc_cannot_make(ctx, op, "the memory spaces differ");
}

static IrcStatus refuse_layout(IrcContext *ctx, const IrcOp *op, int64_t offset, IrcInts strides) {
  const char *layout = irc_attr_text(ctx, irc_strided_attr(ctx, strides, offset));
  return irc_cannot_make(ctx, op, irc_format(&ctx->scratch, "its layout would be %s", layout));
}

// That the result's layout could be this one at run time. The stride of a dimension of size 1 is never used.
static IrcStatus verify_compatible_layout(IrcContext *ctx, const IrcOp *op, int64_t offset, IrcInts strides) {
  const IrcType *type = irc_result(op)->type;
  bool fits = irc_sizes_are_compatible(type->offset, offset);
  for (size_t dim = 0; fits && dim < strides.count; dim++)
    fits = type->shape.items[dim] == 1 || irc_sizes_are_compatible(type->strides.items[dim], strides.items[dim]);
  return fits ? IRC_OK : refuse_layout(ctx, op, offset, strides);
}

// That the result has the source's offset and these strides, and is dynamic just where they are.
static IrcStatus verify_rearranged_layout(IrcContext *ctx, const IrcOp *op, IrcInts strides) {
  const IrcType *type = irc_result(op)->type;
  int64_t offset = source_type(op)->offset;
  bool is_exact = type->offset == offset;
  for (size_t dim = 0; is_exact && irc_element_count(type) && dim < strides.count; dim++)
    is_exact = type->shape.items[dim] == 1 || type->strides.items[dim] == strides.items[dim];
  return is_exact ? verify_compatible_layout(ctx, op, offset, strides) : refuse_layout(ctx, op, offset, strides);
}

static IrcStatus verify_regrouped_layout(IrcContext *ctx, const IrcOp *op, IrcInts strides) {
  if (source_type(op)->layout) return verify_rearranged_layout(ctx, op, strides);
  return irc_result(op)->type->layout ? irc_cannot_make(ctx, op, "its layout would be the identity") : IRC_OK;
}

IrcStatus irc_memref_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = source_type(op), *to = irc_result(op)->type;
  IRC_TRY(verify_same_memory(ctx, op));
  if (from->is_unranked && to->is_unranked) return irc_cannot_make(ctx, op, "one side must be ranked");
  if (!irc_shapes_are_compatible(from, to)) return irc_cannot_make(ctx, op, "the shapes differ");
  if (from->is_unranked || to->is_unranked || from->layout == to->layout) return IRC_OK;
  return from->is_strided && to->is_strided ? verify_compatible_layout(ctx, op, from->offset, from->strides)
                                            : irc_cannot_make(ctx, op, "the layouts differ");
}

IrcStatus irc_memref_memory_space_cast_verify(IrcContext *ctx, const IrcOp *op) {
  IrcType moved = *source_type(op);
  moved.space = irc_result(op)->type->space;
  return irc_intern_type(ctx, &moved) == irc_result(op)->type
             ? IRC_OK
             : irc_cannot_make(ctx, op, "only the memory space may change");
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

IrcStatus irc_memref_subview_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op);
  size_t rank = irc_type_rank(source);
  IRC_TRY(irc_verify_slice_of(ctx, op, source));
  IRC_TRY(verify_same_memory(ctx, op));
  const bool *dropped = irc_subview_dropped_dims(ctx, op);
  if (!dropped) return irc_cannot_make(ctx, op, "its shape is not the sizes, with or without those of 1");
  IrcInts offsets = irc_memref_subview_static_offsets(op), strides = {0};
  int64_t offset = source->offset;
  for (size_t dim = 0; dim < rank; dim++) {
    offset = irc_static_add(offset, irc_static_mul(offsets.items[dim], source->strides.items[dim]));
    if (!dropped[dim]) IRC_PUSH(&ctx->scratch, &strides, subview_stride(op, dim));
  }
  // Older MLIR takes any strides that could be right, and takes zero times a dynamic number to be dynamic.
  int64_t stated = irc_result(op)->type->offset;
  bool has_dynamic_factor = irc_count_dynamic(source->strides) || irc_count_dynamic(offsets);
  if (stated != offset && (stated != IRC_DYNAMIC || !has_dynamic_factor))
    return refuse_layout(ctx, op, offset, strides);
  return verify_compatible_layout(ctx, op, stated, strides);
}

IrcStatus irc_memref_reinterpret_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  IRC_TRY(irc_verify_slice_lists(ctx, op, 1, irc_type_rank(result)));
  IRC_TRY(verify_same_memory(ctx, op));
  if (!irc_shapes_are_compatible(result,
                                 irc_tensor_type(ctx, irc_memref_reinterpret_cast_static_sizes(op), result->element)))
    return irc_cannot_make(ctx, op, "its shape is not the sizes");
  return verify_compatible_layout(ctx, op, irc_memref_reinterpret_cast_static_offsets(op).items[0],
                                  irc_memref_reinterpret_cast_static_strides(op));
}

// A group's stride is that of its innermost dimension whose size is not 1, and the others must follow on from it.
IrcStatus irc_memref_collapse_shape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op);
  const IrcAttr *groups = irc_memref_collapse_shape_reassociation(op);
  IrcInts strides = {0};
  IRC_TRY(irc_verify_collapse(ctx, op));
  IRC_TRY(verify_same_memory(ctx, op));
  for (size_t group = 0, start = 0; group < groups->items.count; start += irc_group_size(groups, group++)) {
    int64_t stride = IRC_DYNAMIC, next = IRC_DYNAMIC;
    for (size_t dim = start + irc_group_size(groups, group), seen = 0; dim-- > start;) {
      int64_t size = source->shape.items[dim];
      if (size == 1) continue;
      if (size && next && !irc_sizes_are_compatible(next, source->strides.items[dim]))
        return irc_cannot_make(ctx, op, "the dimensions of a group are not contiguous");
      // A dynamic size may be 1, so the result may leave the stride of such a group open.
      bool is_open = size == IRC_DYNAMIC && dim > start && irc_result(op)->type->strides.items[group] == IRC_DYNAMIC;
      if (!seen++ && !is_open) stride = source->strides.items[dim];
      next = irc_static_mul(source->strides.items[dim], size);
    }
    IRC_PUSH(&ctx->scratch, &strides, stride);
  }
  return verify_regrouped_layout(ctx, op, strides);
}

IrcStatus irc_memref_expand_shape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op), *result = irc_result(op)->type;
  const IrcAttr *groups = irc_memref_expand_shape_reassociation(op);
  size_t dim = irc_type_rank(result);
  IrcInts strides = {IRC_NEW_ARRAY(&ctx->scratch, int64_t, dim), dim, 0};
  IRC_TRY(irc_verify_expand(ctx, op));
  IRC_TRY(verify_same_memory(ctx, op));
  for (size_t group = groups->items.count; group--;) {
    int64_t stride = source->strides.items[group];
    for (size_t n = irc_group_size(groups, group); n; n--) {
      strides.items[--dim] = stride;
      stride = result->shape.items[dim] ? irc_static_mul(stride, result->shape.items[dim]) : IRC_DYNAMIC;
    }
  }
  return verify_regrouped_layout(ctx, op, strides);
}

IrcStatus irc_memref_reshape_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_verify_reshape(ctx, op));
  bool has_layout = source_type(op)->layout || irc_result(op)->type->layout;
  return has_layout ? irc_cannot_make(ctx, op, "both need the identity layout") : IRC_OK;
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
    return irc_cannot_make(ctx, op, "its shape is not the permuted one");
  IRC_TRY(verify_same_memory(ctx, op));
  return verify_rearranged_layout(ctx, op, strides);
}

IrcStatus irc_memref_view_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = source_type(op), *result = irc_result(op)->type;
  if (irc_type_rank(source) != 1 || source->element != irc_i8_type(ctx))
    return irc_op_error(ctx, op, "needs a source that is a 1-D memref of i8");
  if (source->layout || result->layout) return irc_cannot_make(ctx, op, "both need the identity layout");
  if (source->space != result->space) return irc_cannot_make(ctx, op, "the memory spaces differ");
  return irc_verify_dynamic_sizes(ctx, op, irc_memref_view_sizes(op));
}

IrcStatus irc_memref_extract_strided_metadata_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *base = irc_result(op)->type;
  if (irc_type_rank(base) || base->offset) return irc_cannot_make(ctx, op, "the base buffer has rank 0 and no offset");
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
