// Refuses what irc cannot compile. It runs before any optimisation, so that every level accepts the same programs.
#include "compiler/dialect/builtin_ops.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/lower/passes.h"

static IrcStatus check_type(IrcContext *ctx, IrcLoc loc, const IrcType *type) {
  const char *objection = irc_type_objection(ctx, type);
  return objection ? irc_error(ctx, loc, "cannot compile the type %s: %s", irc_type_text(ctx, type), objection)
                   : IRC_OK;
}

static IrcStatus check_values(IrcContext *ctx, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    IRC_TRY(check_type(ctx, irc_value_loc(values.items[i]), values.items[i]->type));
  return IRC_OK;
}

static IrcStatus check_op(IrcContext *ctx, const IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_NO_CPU_MEANING))
    return irc_op_error(ctx, op, "has no meaning on a CPU, so cannot be compiled");
  if (op->def->support) IRC_TRY(op->def->support(ctx, op));
  if (irc_has_trait(irc_parent(op), IRC_TRAIT_SYMBOL_TABLE) && !irc_has_trait(op, IRC_TRAIT_SYMBOL))
    return irc_op_error(ctx, op, "is outside any function, so cannot be compiled");

  for (size_t i = 0; !op->def->support && i < op->def->attr_count; i++)
    if (irc_attr_is(op->attrs[i], IRC_ATTR_TYPE)) IRC_TRY(check_type(ctx, op->loc, op->attrs[i]->type));
  IRC_FOR_INNER_BLOCKS(block, op) IRC_TRY(check_values(ctx, block->arguments));
  return check_values(ctx, irc_results(op));
}

IrcStatus irc_check_support(IrcContext *ctx, IrcOp *module) {
  if (irc_may_have_op(ctx, IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST)) irc_reconcile_casts(ctx, module);

  // What is unreachable need not compile.
  IRC_WALK(op, module) {
    if (op->region_count) irc_prune_regions(&ctx->scratch, op);
    IRC_TRY(check_op(ctx, op));
  }
  return IRC_OK;
}
