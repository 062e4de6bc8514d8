// The memref types that tensors get, and the views that have them.
#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/lower/bufferize/bufferize.h"

static const IrcType *with_layout(IrcContext *ctx, const IrcType *tensor, const IrcAttr *layout) {
  const IrcType *element = irc_bufferized_type(ctx, tensor->element);
  if (!tensor->is_unranked) return irc_memref_type(ctx, tensor->shape, element, layout, NULL);
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_MEMREF, .is_unranked = true, .element = element});
}

const IrcType *irc_dense_memref_type(IrcContext *ctx, const IrcType *tensor) { return with_layout(ctx, tensor, NULL); }

const IrcType *irc_strided_memref_type(IrcContext *ctx, const IrcType *tensor) {
  IrcInts strides = {0};
  while (strides.count < irc_type_rank(tensor)) IRC_PUSH(&ctx->scratch, &strides, IRC_DYNAMIC);
  return with_layout(ctx, tensor, irc_strided_attr(ctx, strides, IRC_DYNAMIC));
}

static IrcTypes bufferized_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes all = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&ctx->scratch, &all, irc_bufferized_type(ctx, types.items[i]));
  return all;
}

const IrcType *irc_bufferized_type(IrcContext *ctx, const IrcType *type) {
  if (!irc_is_function(type)) return irc_is_tensor(type) ? irc_dense_memref_type(ctx, type) : type;
  return irc_function_type(ctx, bufferized_types(ctx, type->members), bufferized_types(ctx, type->results));
}

static const IrcAttr *sliced_layout(IrcContext *ctx, const IrcOp *slice, const IrcType *source, const IrcType *result) {
  IrcInts offsets = irc_tensor_extract_slice_static_offsets(slice),
          steps = irc_tensor_extract_slice_static_strides(slice);
  const bool *is_dropped = irc_slice_dropped_dims(ctx, irc_tensor_extract_slice_static_sizes(slice), result);

  IrcInts strides = {0};
  int64_t offset = source->offset;
  for (size_t dim = 0; dim < offsets.count; dim++) {
    offset = irc_static_add(offset, irc_static_mul(offsets.items[dim], source->strides.items[dim]));
    if (!is_dropped[dim])
      IRC_PUSH(&ctx->scratch, &strides, irc_static_mul(steps.items[dim], source->strides.items[dim]));
  }
  return irc_strided_attr(ctx, strides, offset);
}

static const IrcAttr *expanded_layout(IrcContext *ctx, const IrcOp *op, const IrcType *source) {
  const IrcAttr *groups = irc_tensor_expand_shape_reassociation(op);
  IrcInts shape = irc_result(op)->type->shape, strides = {0};
  while (strides.count < shape.count) IRC_PUSH(&ctx->scratch, &strides, IRC_DYNAMIC);

  // The innermost dimension of a group has the source's stride, and the others are multiples of it.
  for (size_t group = groups->items.count, dim = shape.count; group--;) {
    int64_t stride = source->strides.items[group];
    for (size_t n = irc_group_size(groups, group); n--; stride = irc_static_mul(stride, shape.items[dim]))
      strides.items[--dim] = stride ? stride : IRC_DYNAMIC;
  }
  return irc_strided_attr(ctx, strides, source->offset);
}

// Null unless the dimensions of each group are known to follow on from each other.
static const IrcAttr *collapsed_layout(IrcContext *ctx, const IrcOp *op, const IrcType *source) {
  const IrcAttr *groups = irc_tensor_collapse_shape_reassociation(op);
  IrcInts strides = {0};
  for (size_t group = 0, start = 0; group < groups->items.count; start += irc_group_size(groups, group++)) {
    // From the innermost dimension out, `next` is the stride that would follow on. Size 1 fits any stride.
    int64_t stride = IRC_DYNAMIC, next = IRC_DYNAMIC;
    for (size_t dim = start + irc_group_size(groups, group), seen = 0; dim-- > start;) {
      if (source->shape.items[dim] == 1) continue;
      if (!seen++) stride = source->strides.items[dim];
      else if (next == IRC_DYNAMIC || next != source->strides.items[dim]) return NULL;
      next = irc_static_mul(source->strides.items[dim], source->shape.items[dim]);
    }
    IRC_PUSH(&ctx->scratch, &strides, stride);
  }
  return irc_strided_attr(ctx, strides, source->offset);
}

const IrcType *irc_view_type(IrcContext *ctx, const IrcOp *op, const IrcTensorView *source) {
  const IrcType *tensor = (irc_is_insertion(op) ? irc_tensor_insert_slice_source(op) : irc_result(op))->type;
  if (irc_is_insertion(op) || op->id == IRC_OP_TENSOR_EXTRACT_SLICE)
    return with_layout(ctx, tensor, sliced_layout(ctx, op, source->type, tensor));
  if (source->is_dense) return irc_dense_memref_type(ctx, tensor);

  if (op->id == IRC_OP_TENSOR_CAST && !tensor->is_unranked)
    return source->type->is_unranked ? irc_strided_memref_type(ctx, tensor)
                                     : with_layout(ctx, tensor, source->type->layout);

  const IrcAttr *layout = NULL;
  if (op->id == IRC_OP_TENSOR_EXPAND_SHAPE) layout = expanded_layout(ctx, op, source->type);
  if (op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE) layout = collapsed_layout(ctx, op, source->type);
  return layout ? with_layout(ctx, tensor, layout) : NULL;
}

IrcTensorView irc_borrowed_view(IrcContext *ctx, const IrcOp *to_tensor) {
  const IrcType *memref = irc_bufferization_to_tensor_buffer(to_tensor)->type;
  if (memref->is_unranked) return (IrcTensorView){.type = irc_dense_memref_type(ctx, irc_result(to_tensor)->type)};
  return (IrcTensorView){.type = irc_memref_type(ctx, memref->shape, memref->element, memref->layout, NULL),
                         .is_dense = !memref->layout};
}

IrcValue *irc_cast_memref(IrcBuilder *b, IrcValue *memref, const IrcType *type) {
  if (!irc_is_memref(type)) return memref;

  if (memref->type->space != type->space) {
    IrcType moved = *memref->type;
    moved.space = type->space;
    memref = irc_memref_memory_space_cast(b, memref, irc_intern_type(b->ctx, &moved));
  }
  return memref->type == type ? memref : irc_memref_cast(b, memref, type);
}

IrcValue *irc_build_view(IrcBuilder *b, const IrcOp *op, IrcValue *source, const IrcType *type) {
  if (op->id == IRC_OP_TENSOR_CAST) return irc_cast_memref(b, source, type);
  if (op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE)
    return irc_memref_collapse_shape(b, source, irc_tensor_collapse_shape_reassociation(op), type);
  if (op->id == IRC_OP_TENSOR_EXPAND_SHAPE)
    return irc_memref_expand_shape(b, source, irc_tensor_expand_shape_output_shape(op),
                                   irc_tensor_expand_shape_reassociation(op),
                                   irc_tensor_expand_shape_static_output_shape(op), type);

  IrcMixedList offsets = irc_slice_list(op, IRC_SLICE_OFFSETS), sizes = irc_slice_list(op, IRC_SLICE_SIZES),
               strides = irc_slice_list(op, IRC_SLICE_STRIDES);
  return irc_memref_subview(b, source, offsets.values, sizes.values, strides.values, offsets.numbers, sizes.numbers,
                            strides.numbers, type);
}
