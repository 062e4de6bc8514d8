#include "compiler/dialect/builtin_ops.h"
#include "compiler/lower/passes.h"

void irc_reconcile_casts(IrcContext *ctx, IrcOp *module) {
  IrcOps casts = {0};
  irc_region_ops(&ctx->scratch, module);  // For its pruning.
  if (!irc_may_have_op(ctx, IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST)) return;
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST) IRC_PUSH(&ctx->scratch, &casts, op);
  }
  for (size_t i = 0; i < casts.count; i++) {
    IrcBuilder b = irc_builder_before(ctx, casts.items[i]);
    irc_builtin_unrealized_conversion_cast_simplify(&b, casts.items[i]);
  }
  while (casts.count) {
    IrcOp *cast = IRC_POP(&casts);
    if (cast->block && irc_results_are_unused(cast)) irc_op_erase(cast);
  }
}
