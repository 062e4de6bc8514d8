// Inlining of py functions. Where the call is caught, a raise in the callee becomes a branch to the handler.
#include "compiler/lower/py/optimize/optimizer.h"

// The successors of the branch after a caught call.
enum { RAISED, RETURNED };

// Where the exceptions of a caught call go.
typedef struct {
  IrcBlock *landing;   // It takes the exception in flight.
  IrcBlock *body;      // The rest of it, which has the exception as one more argument.
  IrcValues operands;  // Of the edge to either.
} Handler;

IrcBlock *irc_py_split_before(IrcContext *ctx, IrcOp *first) {
  IrcBlock *old = first->block, *rest = irc_block_new(ctx, NULL, IRC_NO_TYPES);
  irc_block_move(rest, old->region, old->next);

  while (old->last != first) irc_op_move(old->last, rest, rest->first);
  irc_op_move(first, rest, rest->first);
  return rest;
}

static IrcValues with_last(IrcContext *ctx, IrcValues values, IrcValue *last) {
  IrcValues all = irc_values_copy(ctx, values);
  IRC_PUSH(&ctx->scratch, &all, last);
  return all;
}

// Returns false unless the call is followed by just the test and the branch that py-prepare writes.
static bool open_handler(IrcContext *ctx, const IrcOp *call, Handler *handler) {
  const IrcOp *test = call->next, *branch = test->next;
  if (branch->id != IRC_OP_CF_COND_BR || irc_cf_cond_br_condition(branch) != irc_result(test)) return false;

  IrcBlock *landing = irc_cf_cond_br_true_dest(branch);
  IrcOp *take = landing->first;
  if (take->id != IRC_OP_PY_IRC_CATCH) return false;

  IrcValues operands = irc_values_copy(ctx, irc_successor_operands(branch, RAISED));
  for (size_t i = 0; i < operands.count; i++)
    if (irc_defining_op(operands.items[i]) == call || operands.items[i] == irc_result(test)) return false;

  *handler = (Handler){landing, irc_py_split_before(ctx, take->next), operands};
  IrcValues passed = with_last(ctx, landing->arguments, irc_result(take));
  for (size_t i = 0; i < passed.count; i++)
    irc_replace_uses(passed.items[i], irc_add_argument(ctx, handler->body, passed.items[i]->type));

  IrcBuilder b = irc_builder_after(ctx, take);
  irc_cf_br(&b, handler->body, passed);
  return true;
}

// Backwards, so that splitting moves each op only once.
static void catch_exceptions(IrcContext *ctx, IrcBlock *block, const Handler *handler) {
  for (IrcOp *op = block->last, *previous; op; op = previous) {
    previous = op->previous;
    IrcBuilder b = irc_builder_before(ctx, op);

    if (op->id == IRC_OP_PY_RAISE) {
      irc_cf_br(&b, handler->body, with_last(ctx, handler->operands, irc_py_raise_exception(op)));
      irc_op_erase(op);
    } else if (irc_has_trait(op, IRC_TRAIT_MAY_RAISE) && !irc_py_is_caught(op)) {
      IrcBlock *rest = irc_py_split_before(ctx, op->next);
      b = irc_builder_after(ctx, op);
      irc_cf_cond_br(&b, irc_py_irc_raised(&b), handler->landing, handler->operands, rest, IRC_NO_VALUES);
    }
  }
}

bool irc_py_inline(IrcContext *ctx, IrcOp *call, const IrcOp *callee) {
  Handler handler = {0};
  if (irc_py_is_caught(call) && !open_handler(ctx, call, &handler)) return false;

  IrcBuilder b = irc_builder_before(ctx, call);
  IrcRegion *body = irc_region_new(ctx);
  irc_clone_region(&b, callee->regions[0], body, &(IrcTable){.arena = &ctx->scratch});

  if (!handler.landing && irc_has_one_block(body) && body->first->last->id == IRC_OP_PY_RETURN) {
    IrcValues results = irc_inline_block(&b, body->first, irc_py_call_arguments(call));
    irc_block_erase(body->first);
    irc_replace_op(&b, call, results);
    return true;
  }

  if (handler.landing) {
    const IrcOp *branch = call->block->last;
    irc_py_never_raises(&b, call);
    IrcBuilder end = irc_builder_before(ctx, call->block->last);
    irc_cf_br(&end, irc_cf_cond_br_false_dest(branch), irc_successor_operands(branch, RETURNED));
    irc_op_erase(call->block->last);
    IRC_FOR_BLOCKS(block, body) catch_exceptions(ctx, block, &handler);
  }

  IrcBlock *rest = irc_py_split_before(ctx, call->next);
  for (size_t i = 0; i < call->result_count; i++)
    irc_replace_uses(call->results[i], irc_add_argument(ctx, rest, call->results[i]->type));
  irc_cf_br(&b, body->first, irc_py_call_arguments(call));
  irc_op_erase(call);

  IRC_FOR_BLOCKS(block, body) {
    irc_block_move(block, rest->region, rest);
    IrcOp *exit = block->last;
    if (exit->id != IRC_OP_PY_RETURN) continue;

    b = irc_builder_before(ctx, exit);
    irc_cf_br(&b, rest, irc_operands(exit));
    irc_op_erase(exit);
  }
  return true;
}
