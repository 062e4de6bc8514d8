// The checks of control flow, tuples and collectives.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/stablehlo/stablehlo.h"
#include "compiler/ir/symbol.h"

static IrcStatus verify_arguments(IrcContext *ctx, const IrcOp *op, const IrcRegion *region, IrcTypes types) {
  const char *what = irc_format(&ctx->scratch, "the arguments of '%s'", irc_region_def(op->def, region->index)->name);
  return irc_hlo_expect_types(ctx, op, what, region->first->arguments, types);
}

static IrcStatus verify_returned(IrcContext *ctx, const IrcOp *op, const IrcRegion *region, IrcTypes types) {
  if (irc_hlo_expect_types(ctx, region->first->last, "its values", irc_hlo_returned(region), types) == IRC_OK)
    return IRC_OK;
  return irc_note(ctx, op->loc, "they go to this '%s'", op->def->name);
}

// The loop carries its values in the types of the body's arguments, so all the others must match those.
IrcStatus irc_stablehlo_while_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcRegion *cond = irc_stablehlo_while_cond(op), *body = irc_stablehlo_while_body(op);
  IRC_TRY(verify_arguments(ctx, op, body, irc_types_of(ctx, irc_operands(op))));

  IrcTypes carried = irc_types_of(ctx, body->first->arguments);
  IRC_TRY(verify_arguments(ctx, op, cond, carried));
  IRC_TRY(irc_hlo_expect_types(ctx, op, "its results", irc_results(op), carried));
  IRC_TRY(verify_returned(ctx, op, cond, IRC_TYPES(irc_hlo_scalar_type(ctx, irc_i1_type(ctx)))));
  return verify_returned(ctx, op, body, carried);
}

IrcStatus irc_hlo_branches_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->region_count) return irc_op_error(ctx, op, "needs at least one branch");
  IRC_TRY(irc_hlo_expect_shape(ctx, op, "its operand", op->operands[0], (IrcInts){0}));

  IrcTypes results = irc_types_of(ctx, irc_results(op));
  for (size_t i = 0; i < op->region_count; i++) {
    IRC_TRY(verify_arguments(ctx, op, op->regions[i], IRC_NO_TYPES));
    IRC_TRY(verify_returned(ctx, op, op->regions[i], results));
  }
  return IRC_OK;
}

IrcStatus irc_stablehlo_composite_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_stablehlo_composite_decomposition(op);
  const IrcOp *function = irc_lookup_symbol(ctx, op, name);
  if (!function || function->id != IRC_OP_FUNC_FUNC)
    return irc_op_error(ctx, op, "needs its decomposition %s to be a function", irc_attr_text(ctx, name));

  IRC_TRY(irc_expect_types(ctx, op, "its operands", irc_operands(op), irc_signature(function)->members));
  return irc_expect_types(ctx, op, "its results", irc_results(op), irc_signature(function)->results);
}

IrcStatus irc_stablehlo_optimization_barrier_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_types(ctx, op, "its results", irc_results(op), irc_types_of(ctx, irc_operands(op)));
}

IrcStatus irc_stablehlo_tuple_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *tuple = irc_tuple_type(ctx, irc_types_of(ctx, irc_operands(op)));
  return irc_hlo_expect_types(ctx, op, "its result", irc_results(op), IRC_TYPES(tuple));
}

IrcStatus irc_stablehlo_get_tuple_element_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *tuple = irc_stablehlo_get_tuple_element_operand(op)->type;
  long long index = irc_stablehlo_get_tuple_element_index(op);
  if (!irc_is_tuple(tuple) || index < 0 || (size_t)index >= tuple->members.count)
    return irc_op_error(ctx, op, "cannot take member %lld of %s", index, irc_type_text(ctx, tuple));
  return irc_hlo_expect_types(ctx, op, "its result", irc_results(op), IRC_TYPES(tuple->members.items[index]));
}

// The shapes of the results depend on the number of processes, which the lowering checks.
IrcStatus irc_hlo_collective_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_expect_count(ctx, op, "a result for each operand", op->result_count, op->operand_count));
  for (size_t i = 0; !op->region_count && i < op->result_count; i++)
    IRC_TRY(irc_hlo_expect_element(ctx, op, "each result", op->results[i], op->operands[i]->type->element));
  return IRC_OK;
}
