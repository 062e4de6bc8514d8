// Removes each vector.mask, and gives its mask to the op inside. No other pass then has to know that the region
// changes what that op means.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/lower/passes.h"

static void add_mask(IrcBuilder *b, IrcOp *op, size_t group, IrcValue *mask) {
  IrcBuilder before = irc_builder_before(b->ctx, op);
  IrcValue *own = irc_optional_operand(op, group);
  irc_set_segment(b->ctx, op, group, IRC_VALUES(own ? irc_arith_andi(&before, own, mask) : mask));
}

// A transfer's mask has the order of the dimensions of its base, and none of those that are broadcast.
static IrcValue *in_shape_of_vector(IrcBuilder *b, IrcValue *mask, IrcTransfer transfer) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = irc_with_element(ctx, transfer.vector->type, irc_i1_type(ctx));
  IrcInts order = {0}, masked = irc_transfer_mask_dims(ctx, transfer.map), sizes = {0};
  if (!irc_type_rank(type)) return irc_vector_shape_cast(b, mask, type);
  for (size_t dim = 0; dim < transfer.map->exprs.count; dim++)
    if (transfer.map->exprs.items[dim]->kind != IRC_AFFINE_DIM) IRC_PUSH(&ctx->scratch, &order, (int64_t)dim);
  IRC_PUSH_ALL(&ctx->scratch, &order, masked);
  IrcInts inverse = {IRC_NEW_ARRAY(&ctx->scratch, int64_t, order.count), order.count, 0};
  for (size_t i = 0; i < order.count; i++) {
    inverse.items[order.items[i]] = (int64_t)i;
    IRC_PUSH(&ctx->scratch, &sizes, type->shape.items[order.items[i]]);
  }
  IrcValue *repeated = irc_vector_broadcast(b, mask, irc_vector_type(ctx, sizes, type->element));
  return irc_vector_transpose(b, repeated, inverse, type);
}

static IrcValue *mask_reduction(IrcBuilder *b, IrcOp *op, IrcValue *mask) {
  const IrcType *type = irc_result(op)->type;
  int64_t kind = irc_vector_reduction_kind(op);
  IrcValue *start = irc_vector_reduction_acc(op);
  if (!start) start = irc_reduction_start(b, kind, type);
  IrcValue *source = op->operands[0];
  if (!irc_type_rank(source->type)) {
    source = irc_vector_shape_cast(b, source, irc_vector_type(b->ctx, IRC_LIST_OF(IrcInts, int64_t, 1), type));
    mask = irc_vector_shape_cast(b, mask, irc_with_element(b->ctx, source->type, mask->type->element));
  }
  return irc_vector_multi_reduction(b, source, start, mask, kind, IRC_LIST_OF(IrcInts, int64_t, 0), type);
}

static IrcStatus unmask(IrcBuilder *b, IrcOp *op) {
  IrcValue *mask = irc_vector_mask_mask(op), *passthru = irc_vector_mask_passthru(op);
  IrcOp *masked = op->regions[0]->first->first;
  IrcValues results = irc_inline_block(b, op->regions[0]->first, IRC_NO_VALUES);
  switch (masked->id) {
    case IRC_OP_VECTOR_TRANSFER_READ:
      add_mask(b, masked, IRC_VECTOR_TRANSFER_READ_MASK, mask);
      if (passthru) mask = in_shape_of_vector(b, mask, irc_transfer_of(masked));
      break;
    case IRC_OP_VECTOR_TRANSFER_WRITE: add_mask(b, masked, IRC_VECTOR_TRANSFER_WRITE_MASK, mask); break;
    case IRC_OP_VECTOR_GATHER: add_mask(b, masked, IRC_VECTOR_GATHER_MASK, mask); break;
    case IRC_OP_VECTOR_SCATTER: add_mask(b, masked, IRC_VECTOR_SCATTER_MASK, mask); break;
    case IRC_OP_VECTOR_CONTRACT: add_mask(b, masked, IRC_VECTOR_CONTRACT_MASK, mask); break;
    case IRC_OP_VECTOR_MULTI_REDUCTION: add_mask(b, masked, IRC_VECTOR_MULTI_REDUCTION_MASK, mask); break;
    case IRC_OP_VECTOR_REDUCTION: results.items[0] = mask_reduction(b, masked, mask); break;
    case IRC_OP_VECTOR_OUTERPRODUCT: passthru = irc_vector_outerproduct_acc(masked); break;
    default: break;
  }
  if (passthru && !irc_is_vector(passthru->type) && irc_element_count(mask->type) == 1)
    mask = irc_result(irc_vector_to_elements(b, mask, IRC_TYPES(mask->type->element)));
  if (passthru) results.items[0] = irc_arith_select(b, mask, results.items[0], passthru);
  irc_replace_op(b, op, results);
  if (masked->id == IRC_OP_VECTOR_REDUCTION) irc_op_erase(masked);
  return IRC_OK;
}

IrcStatus irc_lower_vector_masks(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {[IRC_OP_VECTOR_MASK] = unmask};
  return irc_lower_ops(ctx, module, lowerings);
}
