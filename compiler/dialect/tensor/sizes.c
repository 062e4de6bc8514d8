// The size of a tensor, from the operands of the op that made it. Asking for it then keeps no tensor alive.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/dialect/tensor/tensor.h"

// Keeps the canonicaliser linear on a long chain of updates.
enum { LONGEST_CHAIN = 256 };

static IrcValue *entry_of(IrcBuilder *b, IrcMixedList list, size_t position) {
  if (list.numbers.items[position] != IRC_DYNAMIC) return irc_const_index(b, list.numbers.items[position]);
  list.numbers.count = position;
  return list.values.items[irc_count_dynamic(list.numbers)];
}

static IrcValue *slice_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcMixedList sizes = irc_slice_list(op, IRC_SLICE_SIZES);
  const bool *dropped = irc_slice_dropped_dims(b->ctx, sizes.numbers, irc_result(op)->type);
  for (size_t i = 0; i <= dim; i++) dim += dropped[i];
  return entry_of(b, sizes, dim);
}

static IrcValue *collapsed_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcAttrs members = irc_tensor_collapse_shape_reassociation(op)->items.items[dim]->items;
  IrcValue *product = irc_const_index(b, 1);
  for (size_t i = 0; i < members.count; i++)
    product =
        irc_multiply_indices(b, product, irc_size_of_dim(b, op->operands[0], (size_t)irc_attr_int(members.items[i])));
  return product;
}

static IrcValue *padded_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcValue *low = entry_of(b, irc_mixed_list(op, IRC_TENSOR_PAD_LOW, IRC_TENSOR_PAD_STATIC_LOW), dim);
  IrcValue *high = entry_of(b, irc_mixed_list(op, IRC_TENSOR_PAD_HIGH, IRC_TENSOR_PAD_STATIC_HIGH), dim);
  IrcValue *size = irc_size_of_dim(b, irc_tensor_pad_source(op), dim);
  return irc_add_indices(b, size, irc_add_indices(b, low, high));
}

static IrcValue *concatenated_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcValue *size = irc_size_of_dim(b, op->operands[0], dim);
  for (size_t i = 1; (int64_t)dim == irc_tensor_concat_dim(op) && i < op->operand_count; i++)
    size = irc_add_indices(b, size, irc_size_of_dim(b, op->operands[i], dim));
  return size;
}

// The leading dimensions are those of the indices, and only the source's other dimensions can be dynamic.
static IrcValue *gathered_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcValue *source = irc_tensor_gather_source(op), *indices = irc_tensor_gather_indices(op);
  size_t leading = irc_type_rank(indices->type) - 1;
  if (dim < leading) return irc_size_of_dim(b, indices, dim);
  IrcInts gathered = irc_tensor_gather_gather_dims(op);
  bool has_unit_dims = irc_type_rank(irc_result(op)->type) == leading + irc_type_rank(source->type);
  dim -= leading;
  for (size_t i = 0; !has_unit_dims && i < gathered.count; i++) dim += (size_t)gathered.items[i] <= dim;
  return irc_size_of_dim(b, source, dim);
}

static IrcValue *reshaped_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcValue *size = irc_tensor_extract(b, irc_tensor_reshape_shape(op), IRC_VALUES(irc_const_index(b, (int64_t)dim)));
  return irc_convert_int(b, size, b->ctx->index, true);
}

// The operand that is known to have the shape of `tensor`, or null.
static IrcValue *shaped_like(const IrcValue *tensor) {
  const IrcOp *op = irc_defining_op(tensor);
  if (!op) return NULL;
  switch (op->id) {
    case IRC_OP_TENSOR_CAST:
    case IRC_OP_TENSOR_BITCAST:
    case IRC_OP_BUFFERIZATION_TO_TENSOR: return op->operands[0];
    case IRC_OP_TENSOR_INSERT: return irc_tensor_insert_dest(op);
    case IRC_OP_TENSOR_INSERT_SLICE: return irc_tensor_insert_slice_dest(op);
    case IRC_OP_TENSOR_SCATTER: return irc_tensor_scatter_dest(op);
    case IRC_OP_BUFFERIZATION_ALLOC_TENSOR: return irc_bufferization_alloc_tensor_copy(op);
    case IRC_OP_SCF_FORALL: return irc_scf_forall_shared(op).items[tensor->index];
    default: break;
  }
  return irc_has_trait(op, IRC_TRAIT_ELEMENTWISE) ? op->operands[op->operand_count - 1] : irc_destination_of(tensor);
}

IrcValue *irc_derive_size(IrcBuilder *b, const IrcOp *op, size_t dim) {
  IrcInts shape = irc_result(op)->type->shape;
  switch (op->id) {
    case IRC_OP_TENSOR_EMPTY:
    case IRC_OP_TENSOR_GENERATE: return entry_of(b, (IrcMixedList){shape, irc_operands(op)}, dim);
    case IRC_OP_TENSOR_SPLAT: return entry_of(b, (IrcMixedList){shape, irc_tensor_splat_dynamic_sizes(op)}, dim);
    case IRC_OP_BUFFERIZATION_ALLOC_TENSOR:
      return irc_bufferization_alloc_tensor_copy(op) ? NULL : entry_of(b, (IrcMixedList){shape, irc_operands(op)}, dim);
    case IRC_OP_TENSOR_CAST:
      return op->operands[0]->type->is_unranked ? NULL : irc_size_of_dim(b, op->operands[0], dim);
    case IRC_OP_TENSOR_EXPAND_SHAPE:
      return entry_of(
          b, irc_mixed_list(op, IRC_TENSOR_EXPAND_SHAPE_OUTPUT_SHAPE, IRC_TENSOR_EXPAND_SHAPE_STATIC_OUTPUT_SHAPE),
          dim);
    case IRC_OP_TENSOR_EXTRACT_SLICE: return slice_size(b, op, dim);
    case IRC_OP_TENSOR_COLLAPSE_SHAPE: return collapsed_size(b, op, dim);
    case IRC_OP_TENSOR_PAD: return padded_size(b, op, dim);
    case IRC_OP_TENSOR_CONCAT: return concatenated_size(b, op, dim);
    case IRC_OP_TENSOR_GATHER: return gathered_size(b, op, dim);
    case IRC_OP_TENSOR_RESHAPE: return reshaped_size(b, op, dim);
    default: return NULL;
  }
}

static bool has_dim(const IrcValue *value, size_t dim) {
  return value && !irc_is_vector(value->type) && dim < irc_type_rank(value->type);
}

static bool has_static_dim(const IrcValue *value, size_t dim) {
  return has_dim(value, dim) && value->type->shape.items[dim] != IRC_DYNAMIC;
}

bool irc_tensor_dim_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *tensor = irc_tensor_dim_source(op), *size = NULL;
  int64_t number;
  if (!irc_match_int(irc_tensor_dim_index(op), &number)) return false;
  size_t dim = (size_t)number;
  for (size_t steps = 0; !has_static_dim(tensor, dim) && has_dim(shaped_like(tensor), dim); steps++) {
    if (steps == LONGEST_CHAIN) return false;
    tensor = shaped_like(tensor);
  }
  if (!has_dim(tensor, dim)) return false;
  bool is_static = has_static_dim(tensor, dim);
  if (!is_static && !tensor->is_argument) size = irc_derive_size(b, tensor->owner.op, dim);
  if (!size && !is_static && tensor == irc_tensor_dim_source(op)) return false;
  irc_replace_op(b, op, IRC_VALUES(size ? size : irc_size_of_dim(b, tensor, dim)));
  return true;
}
