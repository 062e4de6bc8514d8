// Checks of the ops that move vectors to and from memrefs and tensors.
#include "compiler/dialect/vector/verify.h"

static IrcStatus verify_indices(IrcContext *ctx, const IrcOp *op, const IrcType *base, IrcValues indices) {
  return irc_expect_count(ctx, op, "one index per dimension", indices.count, irc_type_rank(base));
}

static IrcStatus verify_tensor_result(IrcContext *ctx, const IrcOp *op, const IrcType *base) {
  if (!op->def->effects.writes) return IRC_OK;
  return irc_expect_count(ctx, op, "a result for a tensor, and none for a memref", op->result_count,
                          irc_is_tensor(base));
}

static IrcStatus verify_permutation_map(IrcContext *ctx, const IrcOp *op, const IrcAttr *map, size_t rank) {
  bool *is_used = IRC_NEW_ARRAY(&ctx->scratch, bool, map->dim_count);
  if (map->symbol_count) return irc_op_error(ctx, op, "needs a permutation_map with no symbols");
  IRC_TRY(irc_expect_count(ctx, op, "its permutation_map to take each dimension of 'base'", map->dim_count, rank));
  for (size_t i = 0; i < map->exprs.count; i++) {
    const IrcAffine *expr = map->exprs.items[i];
    if (expr == irc_affine_constant(ctx, 0)) {
      if (op->def->effects.writes)
        return irc_op_error(ctx, op, "cannot broadcast, so its permutation_map cannot give 0");
      continue;
    }
    if (expr->kind != IRC_AFFINE_DIM || is_used[expr->value])
      return irc_op_error(ctx, op, "needs each result of its permutation_map to be a different dimension, or 0");
    is_used[expr->value] = true;
  }
  return IRC_OK;
}

IrcStatus irc_transfer_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTransfer transfer = irc_transfer_of(op);
  const IrcType *base = transfer.base->type, *vector = transfer.vector->type, *element = base->element;
  size_t inner_rank = irc_is_vector(element) ? irc_type_rank(element) : 0;
  IRC_TRY(verify_indices(ctx, op, base, transfer.indices));
  IRC_TRY(verify_tensor_result(ctx, op, base));
  if (irc_dictionary_get(op->discardable, "masked"))
    return irc_op_error(ctx, op, "takes 'in_bounds' in place of 'masked'");
  if (irc_scalar_of(element) != vector->element &&
      (irc_row_bits(element) <= 0 || irc_row_bits(vector) % irc_row_bits(element)))
    return irc_op_error(ctx, op, "needs a row of %s to be a whole number of %s", irc_type_text(ctx, vector),
                        irc_type_text(ctx, element));
  if (inner_rank > irc_type_rank(vector) ||
      (inner_rank && IRC_LAST(vector->shape) % IRC_LAST(element->shape) && element->element == vector->element))
    return irc_op_error(ctx, op, "needs %s to be made of whole %s", irc_type_text(ctx, vector),
                        irc_type_text(ctx, element));
  IRC_TRY(irc_expect_count(ctx, op, "its permutation_map to give each dimension of the vector",
                           transfer.map->exprs.count, irc_type_rank(vector) - inner_rank));
  IRC_TRY(verify_permutation_map(ctx, op, transfer.map, irc_type_rank(base)));
  if (transfer.in_bounds)
    IRC_TRY(irc_expect_count(ctx, op, "an entry of 'in_bounds' for each result of its permutation_map",
                             transfer.in_bounds->items.count, transfer.map->exprs.count));
  if (!transfer.mask) return IRC_OK;
  if (irc_is_vector(element)) return irc_op_error(ctx, op, "takes no mask where the elements of 'base' are vectors");
  return irc_expect_vector_type(ctx, op, "its mask", transfer.mask, irc_transfer_mask_type(ctx, transfer.map, vector));
}

IrcStatus irc_vector_access_verify(IrcContext *ctx, const IrcOp *op) {
  bool stores = op->id == IRC_OP_VECTOR_STORE;
  IrcValue *value = stores ? op->operands[0] : irc_result(op);
  const IrcType *base = op->operands[stores]->type, *vector = value->type;
  IRC_TRY(verify_indices(ctx, op, base, irc_segment(op, stores + 1u)));
  bool is_one_element = irc_element_count(vector) == 1 && !vector->scalable;
  if (!is_one_element && irc_type_rank(base) && (!base->is_strided || IRC_LAST(base->strides) != 1))
    return irc_op_error(ctx, op, "needs the last stride of %s to be 1", irc_type_text(ctx, base));
  if (irc_is_vector(base->element)) return irc_expect_vector_type(ctx, op, "its vector", value, base->element);
  if (irc_type_rank(vector) > irc_max(1, irc_type_rank(base)))
    return irc_op_error(ctx, op, "needs a memref of at least the rank of %s", irc_type_text(ctx, vector));
  return irc_expect_one_element_type(ctx, op, base, vector);
}

// The last operand is the vector that is stored, or that passes through.
IrcStatus irc_masked_access_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *base = op->operands[0]->type;
  IRC_TRY(irc_expect_one_element_type(ctx, op, base, IRC_LAST(irc_operands(op))->type));
  return verify_indices(ctx, op, base, irc_segment(op, 1));
}

IrcStatus irc_indexed_access_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValue *vector = IRC_LAST(irc_operands(op));
  IRC_TRY(irc_masked_access_verify(ctx, op));
  IRC_TRY(verify_tensor_result(ctx, op, op->operands[0]->type));
  return irc_expect_vector_type(ctx, op, "its vector, in the shape of its indices,", vector,
                                irc_with_element(ctx, irc_vector_gather_indices(op)->type, vector->type->element));
}

static IrcInts sizes_with_element(IrcContext *ctx, const IrcType *memref) {
  IrcInts sizes = {memref->shape.items, memref->shape.count, 0},
          inner = irc_trailing_shape(ctx, memref->element, 0).sizes;
  IRC_PUSH_ALL(&ctx->scratch, &sizes, inner);
  return sizes;
}

static bool has_dense_layout(IrcContext *ctx, const IrcType *memref) {
  const IrcType *dense = irc_memref_type(ctx, memref->shape, memref->element, NULL, NULL);
  return irc_has_static_shape(memref) && memref->is_strided && !memref->offset &&
         irc_ints_equal(memref->strides, dense->strides);
}

IrcStatus irc_vector_type_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if (!has_dense_layout(ctx, from) || !has_dense_layout(ctx, to))
    return irc_op_error(ctx, op, "needs memrefs with static shapes and the identity layout");
  if (from->space != to->space) return irc_op_error(ctx, op, "needs memrefs in one memory space");
  IRC_TRY(irc_expect_one_element_type(ctx, op, from->element, to->element));
  if (irc_ints_equal(sizes_with_element(ctx, from), sizes_with_element(ctx, to))) return IRC_OK;
  return irc_op_error(ctx, op, "needs %s and %s to have the same sizes, counting those of their elements",
                      irc_type_text(ctx, from), irc_type_text(ctx, to));
}
