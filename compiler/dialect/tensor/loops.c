// The shapes of the tensors that ops make. These ops move elements in ways that subscripts cannot say, so most of
// their hooks give only the result's loops. Each op's own checks have passed.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/tensor/tensor.h"

typedef IRC_LIST(const IrcSize *) Sizes;

static Sizes sizes_in(IrcLoopSpace *space, IrcMixedList list) {
  Sizes sizes = {0};
  for (size_t i = 0, next = 0; i < list.numbers.count; i++) {
    int64_t number = list.numbers.items[i];
    IRC_PUSH(
        &space->ctx->scratch, &sizes,
        number == IRC_DYNAMIC ? irc_value_size(space, list.values.items[next++]) : irc_constant_size(space, number));
  }
  return sizes;
}

static void add_dims(IrcLoopSpace *space, IrcMixedList list) {
  Sizes sizes = sizes_in(space, list);
  for (size_t dim = 0; dim < sizes.count; dim++) irc_add_result_dim(space, sizes.items[dim]);
}

static void add_dims_of(IrcLoopSpace *space, IrcValue *shaped) {
  for (size_t dim = 0; dim < irc_type_rank(irc_result(space->op)->type); dim++)
    irc_add_result_dim(space, irc_dim_size(space, shaped, dim));
}

// The last operand group holds the result's dynamic sizes.
void irc_sized_loops(IrcLoopSpace *space, const IrcOp *op) {
  add_dims(space, (IrcMixedList){irc_result(op)->type->shape, irc_segment(op, op->def->operand_count - 1u)});
}

void irc_shaped_like_source_loops(IrcLoopSpace *space, const IrcOp *op) { add_dims_of(space, op->operands[0]); }

void irc_tensor_scatter_loops(IrcLoopSpace *space, const IrcOp *op) { add_dims_of(space, irc_tensor_scatter_dest(op)); }

void irc_bufferization_alloc_tensor_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *copy = irc_bufferization_alloc_tensor_copy(op);
  if (copy) add_dims_of(space, copy);
  else add_dims(space, (IrcMixedList){irc_result(op)->type->shape, irc_bufferization_alloc_tensor_dynamic_sizes(op)});
}

void irc_tensor_expand_shape_loops(IrcLoopSpace *space, const IrcOp *op) {
  add_dims(space,
           irc_mixed_list(op, IRC_TENSOR_EXPAND_SHAPE_OUTPUT_SHAPE, IRC_TENSOR_EXPAND_SHAPE_STATIC_OUTPUT_SHAPE));
}

void irc_tensor_collapse_shape_loops(IrcLoopSpace *space, const IrcOp *op) {
  const IrcAttr *groups = irc_tensor_collapse_shape_reassociation(op);
  for (size_t group = 0, dim = 0; group < groups->items.count; group++) {
    const IrcSize *product = irc_constant_size(space, 1);
    for (size_t i = irc_group_size(groups, group); i--;)
      product = irc_multiply_sizes(space, product, irc_dim_size(space, irc_tensor_collapse_shape_src(op), dim++));
    irc_add_result_dim(space, product);
  }
}

void irc_tensor_reshape_loops(IrcLoopSpace *space, const IrcOp *op) {
  for (size_t dim = 0; dim < irc_type_rank(irc_result(op)->type); dim++)
    irc_add_result_dim(space, irc_element_size(space, irc_tensor_reshape_shape(op), dim));
}

void irc_tensor_extract_slice_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcMixedList list = irc_slice_list(op, IRC_SLICE_SIZES);
  const bool *is_dropped = irc_slice_dropped_dims(space->ctx, list.numbers, irc_result(op)->type);
  Sizes sizes = sizes_in(space, list);
  for (size_t dim = 0; dim < sizes.count; dim++)
    if (!is_dropped[dim]) irc_add_result_dim(space, sizes.items[dim]);
}

void irc_tensor_pad_loops(IrcLoopSpace *space, const IrcOp *op) {
  Sizes low = sizes_in(space, irc_mixed_list(op, IRC_TENSOR_PAD_LOW, IRC_TENSOR_PAD_STATIC_LOW));
  Sizes high = sizes_in(space, irc_mixed_list(op, IRC_TENSOR_PAD_HIGH, IRC_TENSOR_PAD_STATIC_HIGH));
  IrcInts declared = irc_result(op)->type->shape;
  for (size_t dim = 0; dim < low.count; dim++) {
    const IrcSize *added = irc_add_sizes(space, low.items[dim], high.items[dim]);
    const IrcSize *size = irc_add_sizes(space, irc_dim_size(space, irc_tensor_pad_source(op), dim), added);
    irc_add_result_dim(space, size);
    if (size->known != IRC_DYNAMIC && dim < declared.count && declared.items[dim] == IRC_DYNAMIC)
      irc_loops_error(space, "needs dimension %zu of its result to be static", dim);
  }
}

void irc_tensor_concat_loops(IrcLoopSpace *space, const IrcOp *op) {
  irc_join_operands(space, (size_t)irc_tensor_concat_dim(op));
}

// The leading dimensions of the indices, and then the source's. Those that are gathered have size 1, or are left out.
void irc_tensor_gather_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *source = irc_tensor_gather_source(op), *indices = irc_tensor_gather_indices(op);
  size_t leading = irc_type_rank(indices->type) - 1;
  for (size_t dim = 0; dim < leading; dim++) irc_add_result_dim(space, irc_dim_size(space, indices, dim));

  IrcInts gathered = irc_tensor_gather_gather_dims(op);
  bool has_unit_dims = irc_type_rank(irc_result(op)->type) == leading + irc_type_rank(source->type);
  for (size_t dim = 0, next = 0; dim < irc_type_rank(source->type); dim++) {
    bool is_gathered = next < gathered.count && gathered.items[next] == (int64_t)dim;
    next += is_gathered;
    if (!is_gathered) irc_add_result_dim(space, irc_dim_size(space, source, dim));
    else if (has_unit_dims) irc_add_result_dim(space, irc_constant_size(space, 1));
  }
}
