// Moves what a loop computes the same on every trip to before it, inner loops first.
#include "compiler/ir/effects.h"
#include "compiler/transform/passes.h"

// `op` is directly in the loop, so an operand is either directly in it too, or from outside.
static bool is_invariant(const IrcOp *op, const IrcOp *loop) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_value_block(op->operands[i])->region->op == loop) return false;
  return true;
}

static void hoist_from(IrcContext *ctx, IrcOp *loop) {
  (void)ctx;
  if (!irc_has_trait(loop, IRC_TRAIT_LOOP)) return;
  IRC_FOR_INNER_BLOCKS(block, loop) {
    IRC_FOR_OPS(op, block) {
      if (irc_is_speculatable(op) && is_invariant(op, loop)) irc_op_move(op, loop->block, loop);
    }
  }
}

IrcStatus irc_licm(IrcContext *ctx, IrcOp *module) {
  if (irc_may_have_trait(ctx, IRC_TRAIT_LOOP)) irc_visit_inside_out(ctx, module, hoist_from);
  return IRC_OK;
}
