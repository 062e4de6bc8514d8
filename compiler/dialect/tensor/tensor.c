#include "compiler/dialect/tensor/tensor.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"

IrcValue *irc_size_of_dim(IrcBuilder *b, IrcValue *tensor_or_memref, size_t dim) {
  int64_t size = tensor_or_memref->type->shape.items[dim];
  if (size != IRC_DYNAMIC) return irc_const_index(b, size);
  IrcValue *index = irc_const_index(b, (int64_t)dim);
  return (irc_is_tensor(tensor_or_memref->type) ? irc_tensor_dim : irc_memref_dim)(b, tensor_or_memref, index);
}

IrcValues irc_sizes_of(IrcBuilder *b, IrcValue *tensor_or_memref) {
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < irc_type_rank(tensor_or_memref->type); dim++) {
    IrcValue *size = irc_size_of_dim(b, tensor_or_memref, dim);
    IRC_PUSH(&b->ctx->scratch, &sizes, size);
  }
  return sizes;
}

IrcValues irc_dynamic_sizes_of(IrcBuilder *b, IrcValue *tensor_or_memref, IrcInts shape) {
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < shape.count; dim++) {
    if (shape.items[dim] != IRC_DYNAMIC) continue;
    IrcValue *size = irc_size_of_dim(b, tensor_or_memref, dim);
    IRC_PUSH(&b->ctx->scratch, &sizes, size);
  }
  return sizes;
}

IrcOp *irc_metadata_of(IrcBuilder *b, IrcValue *memref) {
  const IrcType *type = memref->type;
  IrcTypes types = IRC_TYPES(irc_memref_type(b->ctx, (IrcInts){0}, type->element, NULL, type->space));
  while (types.count < 2 + 2 * irc_type_rank(type)) IRC_PUSH(&b->ctx->scratch, &types, b->ctx->index);
  return irc_memref_extract_strided_metadata(b, memref, types);
}

IrcValue *irc_empty_tensor(IrcBuilder *b, IrcValues sizes, const IrcType *type) {
  IrcValues dynamic = {0};
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->shape.items[dim] == IRC_DYNAMIC) IRC_PUSH(&b->ctx->scratch, &dynamic, sizes.items[dim]);
  return irc_tensor_empty(b, dynamic, type);
}

const bool *irc_slice_dropped_dims(IrcContext *ctx, IrcInts static_sizes, const IrcType *reduced) {
  bool *dropped = IRC_NEW_ARRAY(&ctx->scratch, bool, static_sizes.count + 1);
  size_t kept = 0, rank = irc_type_rank(reduced);
  for (size_t dim = 0; dim < static_sizes.count; dim++) {
    if (kept < rank && static_sizes.items[dim] == reduced->shape.items[kept]) kept++;
    else if (static_sizes.items[dim] == 1) dropped[dim] = true;
    else return NULL;
  }
  return kept == rank ? dropped : NULL;
}

IrcValue *irc_uniform_padding(const IrcOp *pad) {
  IrcValue *padding = irc_tensor_yield_value(irc_tensor_pad_region(pad)->first->last);
  return irc_is_defined_inside(padding, pad) ? NULL : padding;
}
