// Checks of reductions and products, and of vector.mask.
#include "compiler/dialect/vector/verify.h"

static IrcStatus verify_kind(IrcContext *ctx, const IrcOp *op, int64_t kind, const IrcType *type) {
  if (irc_combining_as_atomic(kind, irc_scalar_of(type)) >= 0) return IRC_OK;
  return irc_op_error(ctx, op, "cannot combine %s by '%s'", irc_type_text(ctx, irc_scalar_of(type)),
                      irc_combining_enum.cases[kind]);
}

static const IrcType *vector_or_scalar(IrcContext *ctx, IrcVectorShape shape, const IrcType *element) {
  return shape.sizes.count ? irc_vector_of_shape(ctx, shape, element) : element;
}

static IrcStatus reduce_shape(IrcContext *ctx, const IrcOp *op, IrcInts dims, IrcVectorShape *kept) {
  const IrcType *source = op->operands[0]->type;
  bool *is_reduced;
  IRC_TRY(irc_expect_distinct_dims(ctx, op, dims, source, &is_reduced));
  for (size_t dim = 0; dim < irc_type_rank(source); dim++)
    if (!is_reduced[dim]) irc_take_dimension(ctx, kept, source, dim);
  return IRC_OK;
}

IrcStatus irc_vector_reduction_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type;
  if (irc_type_rank(source) > 1)
    return irc_op_error(ctx, op, "needs a vector of rank 0 or 1, but got %s", irc_type_text(ctx, source));
  return verify_kind(ctx, op, irc_vector_reduction_kind(op), source);
}

IrcStatus irc_vector_multi_reduction_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type;
  IrcVectorShape kept = {0};
  IRC_TRY(reduce_shape(ctx, op, irc_vector_multi_reduction_reduction_dims(op), &kept));
  IRC_TRY(irc_expect_vector_type(ctx, op, "its result", irc_result(op), vector_or_scalar(ctx, kept, source->element)));
  return verify_kind(ctx, op, irc_vector_multi_reduction_kind(op), source);
}

IrcStatus irc_vector_scan_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type;
  IrcVectorShape kept = {0};
  IRC_TRY(reduce_shape(ctx, op, IRC_LIST_OF(IrcInts, int64_t, irc_vector_scan_reduction_dim(op)), &kept));
  IRC_TRY(irc_expect_vector_type(ctx, op, "its initial value", op->operands[1],
                                 irc_vector_of_shape(ctx, kept, source->element)));
  return verify_kind(ctx, op, irc_vector_scan_kind(op), source);
}

IrcStatus irc_vector_outerproduct_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *lhs = op->operands[0]->type, *rhs = op->operands[1]->type,
                *result = irc_outerproduct_type(ctx, lhs, rhs);
  if (!result) return irc_op_error(ctx, op, "needs 'rhs' to be an element of 'lhs', or a vector of them of rank 1");
  if (lhs->scalable && irc_is_vector(rhs) && !rhs->scalable)
    return irc_op_error(ctx, op, "needs 'rhs' to be scalable if 'lhs' is");
  IRC_TRY(irc_expect_vector_type(ctx, op, "its result", irc_result(op), result));
  return verify_kind(ctx, op, irc_vector_outerproduct_kind(op), result);
}

static IrcStatus verify_contraction_maps(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs maps = irc_vector_contract_indexing_maps(op)->items;
  IRC_TRY(irc_expect_count(ctx, op, "an indexing map for each operand", maps.count, 3));
  for (size_t i = 0; i < maps.count; i++) {
    const IrcAttr *map = maps.items[i];
    if (map->symbol_count) return irc_op_error(ctx, op, "needs indexing map %zu to have no symbols", i);
    IRC_TRY(irc_expect_count(ctx, op, "each indexing map to take a dimension for each iterator", map->dim_count,
                             irc_vector_contract_iterator_types(op)->items.count));
    IRC_TRY(irc_expect_count(ctx, op, "each indexing map to give an index for each dimension of its operand",
                             map->exprs.count, irc_type_rank(op->operands[i]->type)));
    if (!irc_map_is_projected_permutation(map))
      return irc_op_error(ctx, op, "needs each result of indexing map %zu to be a different iterator", i);
  }
  return IRC_OK;
}

static bool uses_iterator(IrcContext *ctx, const IrcOp *op, size_t operand, size_t iterator) {
  IrcAffines exprs = irc_vector_contract_indexing_maps(op)->items.items[operand]->exprs;
  for (size_t dim = 0; dim < exprs.count; dim++)
    if (exprs.items[dim] == irc_affine_dim(ctx, iterator)) return true;
  return false;
}

// Whether `lhs` has the iterator, with the size 1. The result may then leave it out although it is parallel.
static bool is_unit_iterator(IrcContext *ctx, const IrcOp *op, size_t iterator) {
  IrcAffines exprs = irc_vector_contract_indexing_maps(op)->items.items[IRC_VECTOR_CONTRACT_LHS]->exprs;
  const IrcType *type = irc_vector_contract_lhs(op)->type;
  for (size_t dim = 0; dim < exprs.count; dim++)
    if (exprs.items[dim] == irc_affine_dim(ctx, iterator)) return type->shape.items[dim] == 1;
  return false;
}

static IrcStatus verify_iterators(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs iterators = irc_vector_contract_iterator_types(op)->items;
  bool contracts = false;
  for (size_t i = 0; i < iterators.count; i++) {
    bool reduces = irc_vector_iterator_reduces(iterators.items[i]);
    if (reduces == uses_iterator(ctx, op, IRC_VECTOR_CONTRACT_ACC, i) && (reduces || !is_unit_iterator(ctx, op, i)))
      return irc_op_error(ctx, op, "needs its result to have the parallel iterators and no others, unlike iterator %zu",
                          i);
    contracts = contracts || (reduces && uses_iterator(ctx, op, IRC_VECTOR_CONTRACT_LHS, i) &&
                              uses_iterator(ctx, op, IRC_VECTOR_CONTRACT_RHS, i));
  }
  return contracts ? IRC_OK : irc_op_error(ctx, op, "needs a reduction iterator that both 'lhs' and 'rhs' have");
}

IrcStatus irc_vector_contract_verify(IrcContext *ctx, const IrcOp *op) {
  static const char *const names[] = {"'lhs'", "'rhs'", "'acc'"};
  const IrcType *lhs = op->operands[0]->type, *result = irc_result(op)->type;
  IRC_TRY(irc_expect_one_element_type(ctx, op, lhs, op->operands[1]->type));
  IRC_TRY(verify_kind(ctx, op, irc_vector_contract_kind(op), irc_is_vector(result) ? result->element : result));
  if (!irc_is_number(lhs->element) || lhs->element->signedness || irc_scalar_of(result)->signedness)
    return irc_op_error(ctx, op, "needs floats or signless integers");
  IRC_TRY(verify_contraction_maps(ctx, op));
  const IrcType *space = irc_contraction_space(ctx, op);
  if (!space) return irc_op_error(ctx, op, "needs each iterator to be a dimension of 'lhs' or 'rhs'");
  IRC_TRY(verify_iterators(ctx, op));
  for (size_t i = 0; i < IRC_COUNT(names); i++) {
    IrcAffines exprs = irc_vector_contract_indexing_maps(op)->items.items[i]->exprs;
    IrcVectorShape shape = {0};
    for (size_t dim = 0; dim < exprs.count; dim++)
      irc_take_dimension(ctx, &shape, space, (size_t)exprs.items[dim]->value);
    IRC_TRY(irc_expect_vector_type(ctx, op, names[i], op->operands[i],
                                   vector_or_scalar(ctx, shape, irc_scalar_of(op->operands[i]->type))));
  }
  IrcValue *mask = irc_vector_contract_mask(op);
  return mask ? irc_expect_vector_type(ctx, op, "its mask", mask, space) : IRC_OK;
}

// Null for an op that cannot be masked.
static const IrcType *mask_type_for(IrcContext *ctx, const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_VECTOR_TRANSFER_READ:
    case IRC_OP_VECTOR_TRANSFER_WRITE:
      return irc_transfer_mask_type(ctx, irc_transfer_of(op).map, irc_transfer_of(op).vector->type);
    case IRC_OP_VECTOR_GATHER:
    case IRC_OP_VECTOR_SCATTER: return irc_vector_gather_mask(op)->type;
    case IRC_OP_VECTOR_REDUCTION:
    case IRC_OP_VECTOR_MULTI_REDUCTION: return irc_with_element(ctx, op->operands[0]->type, irc_i1_type(ctx));
    case IRC_OP_VECTOR_OUTERPRODUCT: return irc_with_element(ctx, irc_result(op)->type, irc_i1_type(ctx));
    case IRC_OP_VECTOR_CONTRACT: return irc_contraction_space(ctx, op);
    default: return NULL;
  }
}

static IrcStatus verify_masked_op(IrcContext *ctx, const IrcOp *op, const IrcOp *masked) {
  const IrcOp *yield = masked->next;
  if (yield->next) return irc_op_error(ctx, op, "can mask only one op");
  if (masked->def->verify && !masked->region_count) IRC_TRY(masked->def->verify(ctx, masked));
  const IrcType *expected = mask_type_for(ctx, masked);
  if (!expected) return irc_op_error(ctx, op, "cannot mask '%s'", masked->def->name);
  if (yield->operand_count != masked->result_count ||
      (yield->operand_count && yield->operands[0] != irc_result(masked)))
    return irc_op_error(ctx, op, "needs to yield the results of the op that it masks");
  if (irc_vector_mask_passthru(op) && masked->id != IRC_OP_VECTOR_TRANSFER_READ && masked->id != IRC_OP_VECTOR_GATHER)
    return irc_op_error(ctx, op, "takes no passthru for '%s'", masked->def->name);
  return irc_expect_vector_type(ctx, op, "its mask", irc_vector_mask_mask(op), expected);
}

IrcStatus irc_vector_mask_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *first = op->regions[0]->first->first;
  IrcValue *passthru = irc_vector_mask_passthru(op);
  if (first->next) IRC_TRY(verify_masked_op(ctx, op, first));
  if (!passthru) return IRC_OK;
  IRC_TRY(irc_expect_types(ctx, op, "its results, like its passthru,", irc_results(op), IRC_TYPES(passthru->type)));
  if (first->next) return IRC_OK;
  if (!irc_is_vector(passthru->type) && irc_element_count(irc_vector_mask_mask(op)->type) == 1) return IRC_OK;
  return irc_expect_vector_type(ctx, op, "its mask", irc_vector_mask_mask(op),
                                irc_with_element(ctx, passthru->type, irc_i1_type(ctx)));
}
