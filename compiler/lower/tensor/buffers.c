#include "compiler/lower/tensor/buffers.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"

IrcValue *irc_allocate_unranked(IrcBuilder *b, IrcValue *model, const IrcType *type) {
  IrcContext *ctx = b->ctx;
  IrcValue *rank = irc_memref_rank(b, model), *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcValue *shape = irc_memref_alloc(b, IRC_VALUES(rank), IRC_NO_VALUES,
                                     irc_memref_type(ctx, IRC_INTS(IRC_DYNAMIC), ctx->index, NULL, NULL));
  IrcBuilder body;
  IrcOp *loop = irc_begin_for(b, zero, rank, one, IRC_VALUES(one), &body);
  IrcValue *dim = body.block->arguments.items[0], *size = irc_memref_dim(&body, model, dim);
  irc_memref_store(&body, size, shape, IRC_VALUES(dim));
  irc_scf_yield(&body, IRC_VALUES(irc_multiply_indices(&body, body.block->arguments.items[1], size)));
  IrcValue *flat = irc_memref_alloc(b, irc_results(loop), IRC_NO_VALUES,
                                    irc_memref_type(ctx, IRC_INTS(IRC_DYNAMIC), type->element, NULL, type->space));
  IrcValue *buffer = irc_memref_reshape(b, flat, shape, type);
  irc_memref_dealloc(b, shape);
  return buffer;
}

static bool describes(const IrcType *type, const IrcType *dense) {
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->strides.items[dim] != IRC_DYNAMIC && type->strides.items[dim] != dense->strides.items[dim]) return false;
  return irc_sizes_are_compatible(type->offset, 0);
}

// With the identity layout if `type` allows it. Null if it has a layout that no new buffer can have.
static IrcValue *allocate_ranked(IrcBuilder *b, IrcValue *model, const IrcType *type) {
  const IrcType *dense = irc_memref_type(b->ctx, type->shape, type->element, NULL, type->space);
  if (!describes(type, dense)) {
    bool is_static = irc_has_static_shape(type) && !irc_count_dynamic(type->strides) && type->offset != IRC_DYNAMIC;
    return is_static ? irc_memref_alloc(b, IRC_NO_VALUES, IRC_NO_VALUES, type) : NULL;
  }
  IrcValues sizes = irc_dynamic_sizes_of(b, model, type->shape);
  IrcValue *buffer = irc_memref_alloc(b, sizes, IRC_NO_VALUES, dense);
  return type == dense ? buffer : irc_memref_cast(b, buffer, type);
}

static IrcStatus refuse_layout(IrcContext *ctx, const IrcOp *op) {
  return irc_op_error(ctx, op, "cannot be compiled: no new buffer has the layout of %s",
                      irc_type_text(ctx, irc_result(op)->type));
}

IrcStatus irc_expand_clone(IrcBuilder *b, IrcOp *op) {
  IrcValue *input = irc_bufferization_clone_input(op);
  const IrcType *type = irc_result(op)->type;
  IrcValue *copy = (type->is_unranked ? irc_allocate_unranked : allocate_ranked)(b, input, type);
  if (!copy) return refuse_layout(b->ctx, op);
  irc_memref_copy(b, input, copy);
  return irc_lowered_to(b, op, IRC_VALUES(copy));
}

static bool may_be_dense(IrcContext *ctx, const IrcType *type) {
  const IrcType *dense = irc_memref_type(ctx, type->shape, type->element, NULL, NULL);
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (!irc_sizes_are_compatible(type->strides.items[dim], dense->strides.items[dim])) return false;
  return irc_sizes_are_compatible(type->offset, 0);
}

static bool runs_forwards(const IrcType *type) {
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->strides.items[dim] != IRC_DYNAMIC && type->strides.items[dim] < 0) return false;
  return type->offset == IRC_DYNAMIC || type->offset >= 0;
}

// A view of `type` on a new flat tensor, so that bufferization frees it. Each dynamic stride steps over the others.
static IrcValue *room_with_layout(IrcBuilder *b, IrcValue *model, const IrcType *type) {
  IrcContext *ctx = b->ctx;
  IrcValues sizes = irc_sizes_of(b, model), dynamic_strides = {0};
  IrcValue *offset = irc_const_index(b, type->offset == IRC_DYNAMIC ? 0 : type->offset), *span = irc_const_index(b, 1);
  for (size_t dim = 0; dim < sizes.count; dim++) {
    if (type->strides.items[dim] == IRC_DYNAMIC) continue;
    IrcValue *stride = irc_const_index(b, type->strides.items[dim]);
    span = irc_add_indices(b, span, irc_multiply_indices(b, sizes.items[dim], stride));
  }
  for (size_t dim = 0; dim < sizes.count; dim++) {
    if (type->strides.items[dim] != IRC_DYNAMIC) continue;
    IRC_PUSH(&ctx->scratch, &dynamic_strides, span);
    span = irc_multiply_indices(b, span, sizes.items[dim]);
  }
  IrcInts any_length = IRC_INTS(IRC_DYNAMIC);
  IrcValue *length = irc_add_indices(b, offset, span);
  IrcValue *flat = irc_tensor_empty(b, IRC_VALUES(length), irc_tensor_type(ctx, any_length, type->element));
  flat = irc_bufferization_to_buffer(b, flat, irc_memref_type(ctx, any_length, type->element, NULL, type->space));
  IrcValues dynamic_sizes = irc_dynamic_sizes_of(b, model, type->shape);
  return irc_memref_reinterpret_cast(b, flat, irc_values(&offset, type->offset == IRC_DYNAMIC), dynamic_sizes,
                                     dynamic_strides, IRC_INTS(type->offset), type->shape, type->strides, type);
}

IrcStatus irc_expand_to_buffer(IrcBuilder *b, IrcOp *op) {
  IrcValue *tensor = irc_bufferization_to_buffer_tensor(op);
  const IrcType *type = irc_result(op)->type;
  if (type->is_unranked || may_be_dense(b->ctx, type)) return IRC_OK;
  if (!runs_forwards(type)) return refuse_layout(b->ctx, op);
  IrcValue *buffer = room_with_layout(b, tensor, type);
  IrcOp *copy = irc_bufferization_materialize_in_destination(b, tensor, buffer, IRC_NO_TYPES);
  irc_bufferization_materialize_in_destination_set_writable(b->ctx, copy, true);
  return irc_lowered_to(b, op, IRC_VALUES(buffer));
}

static IrcValues addresses_of(IrcBuilder *b, IrcValues memrefs) {
  IrcValues addresses = {0};
  for (size_t i = 0; i < memrefs.count; i++) {
    IrcValue *address = irc_memref_extract_aligned_pointer_as_index(b, memrefs.items[i]);
    IRC_PUSH(&b->ctx->scratch, &addresses, address);
  }
  return addresses;
}

// Whether `address` is one of `others` whose condition holds. With no conditions, any counts.
static IrcValue *is_among(IrcBuilder *b, IrcValue *address, IrcValues others, IrcValues conditions) {
  IrcValue *found = irc_const_int(b, irc_i1_type(b->ctx), 0);
  for (size_t i = 0; i < others.count; i++) {
    IrcValue *matches = irc_arith_cmpi(b, address, others.items[i], IRC_CMPI_EQ);
    if (conditions.count) matches = irc_arith_andi(b, matches, conditions.items[i]);
    found = irc_arith_ori(b, found, matches);
  }
  return found;
}

IrcStatus irc_expand_dealloc(IrcBuilder *b, IrcOp *op) {
  IrcValues memrefs = irc_bufferization_dealloc_memrefs(op), conditions = irc_bufferization_dealloc_conditions(op);
  IrcValues addresses = addresses_of(b, memrefs), kept = {0};
  IrcValues retained = addresses_of(b, irc_bufferization_dealloc_retained(op));
  for (size_t i = 0; i < retained.count; i++) {
    IrcValue *is_owned = is_among(b, retained.items[i], addresses, conditions);
    IRC_PUSH(&b->ctx->scratch, &kept, is_owned);
  }
  for (size_t i = 0; i < memrefs.count; i++) {
    IrcValue *is_retained = is_among(b, addresses.items[i], retained, IRC_NO_VALUES);
    IrcValue *is_freed = is_among(b, addresses.items[i], irc_values_slice(addresses, 0, i), conditions);
    IrcValue *is_exempt = irc_arith_ori(b, is_retained, is_freed);
    IrcBuilder body;
    irc_begin_if(b, irc_arith_cmpi(b, conditions.items[i], is_exempt, IRC_CMPI_UGT), IRC_NO_TYPES, &body);
    irc_memref_dealloc(&body, memrefs.items[i]);
    irc_scf_yield(&body, IRC_NO_VALUES);
  }
  return irc_lowered_to(b, op, kept);
}
