// What passes have in common.
#ifndef IRC_REWRITE_PASS_H
#define IRC_REWRITE_PASS_H

#include "compiler/ir/builder.h"
#include "compiler/ir/diagnostic.h"

// Takes a valid module and leaves one, unless it fails.
typedef IrcStatus IrcPass(IrcContext *ctx, IrcOp *module);

// On a function whose tensors may not be treated as values. No optimisation touches it until it is bufferized.
#define IRC_PINNED_ATTR "low.pinned"
static inline bool irc_is_pinned(const IrcOp *function) {
  return irc_dictionary_get(function->discardable, IRC_PINNED_ATTR);
}

// `arena` is the pass's own, and like the scratch arena is released after each function.
typedef void IrcFunctionPass(IrcContext *ctx, IrcArena *arena, IrcOp *function);
// Runs on each function that has a body, and is not pinned. Always gives IRC_OK.
IrcStatus irc_run_on_functions(IrcContext *ctx, IrcOp *module, IrcFunctionPass *pass);
// The functions with bodies, in this module and those inside it.
IrcOps irc_defined_functions(IrcArena *arena, IrcOp *module);
// Erases the unreachable blocks of the op's own regions. An op there may use its own result, which no pass expects.
void irc_prune_regions(IrcArena *arena, const IrcOp *op);
// Of `root` and the ops inside it, those that have regions, pruned, and parents first.
IrcOps irc_region_ops(IrcArena *arena, IrcOp *root);

// Calls `visit` on each op with regions inside `root`, inner ones first. It may move ops out to before its op.
void irc_visit_inside_out(IrcContext *ctx, IrcOp *root, void visit(IrcContext *ctx, IrcOp *op));

// Replaces `op`, which `b` stands before, with simpler ops. Any refusal comes before the first change.
typedef IrcStatus IrcLowering(IrcBuilder *b, IrcOp *op);
// Applies `lowerings[op->id]`, where there is one, to each op that was in the module at the start, parents first.
IrcStatus irc_lower_ops(IrcContext *ctx, IrcOp *module, IrcLowering *const *lowerings);
// The same with one lowering, for the ops that `selects` picks.
IrcStatus irc_lower_selected_ops(IrcContext *ctx, IrcOp *module, bool selects(const IrcOp *op), IrcLowering *lowering);
// The usual last step of a lowering.
IrcStatus irc_lowered_to(IrcBuilder *b, IrcOp *op, IrcValues results);

// Gives every value, and every function's arguments and results, the type that `replacement` makes of its own.
void irc_replace_types(IrcContext *ctx, IrcOp *module,
                       const IrcType *replacement(IrcContext *ctx, const IrcType *type));

#endif
