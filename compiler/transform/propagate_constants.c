// Finds the values that are constant on every path, through loops, branches and calls.
// It is optimistic: a value's `note` goes from null (nothing has reached it) to a constant, and then to VARYING.
#include "compiler/analysis/call_graph.h"
#include "compiler/ir/flow.h"
#include "compiler/transform/passes.h"

static const IrcAttr VARYING;

// One of the places that a value is handed on to.
typedef struct Feed Feed;
struct Feed {
  IrcValue *target;
  Feed *next;
};

typedef struct {
  IrcContext *ctx;
  IrcArena arena;
  IrcTable feeds;
  IrcValues changed;
  IrcValues candidates;  // The values that have been constant.
} Solver;

static void meet(Solver *solver, IrcValue *value, const IrcAttr *state) {
  if (!state || value->note == state || value->note == &VARYING) return;
  value->note = (void *)(value->note ? &VARYING : state);
  IRC_PUSH(&solver->arena, &solver->changed, value);
  if (value->note != &VARYING) IRC_PUSH(&solver->arena, &solver->candidates, value);
}

static void set_all(IrcValues values, const IrcAttr *state) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->note = (void *)state;
}

static void connect(Solver *solver, IrcValues sources, IrcValues targets) {
  for (size_t i = 0; i < sources.count; i++) {
    Feed feed = {targets.items[i], irc_map_get(&solver->feeds, sources.items[i])};
    if (!feed.next) IRC_PUSH(&solver->arena, &solver->changed, sources.items[i]);
    irc_map_put(&solver->feeds, sources.items[i], irc_arena_copy(&solver->arena, &feed, 1, sizeof feed));
  }
}

static bool has_constant_operand(const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (op->operands[i]->note != &VARYING) return true;
  return false;
}

static void evaluate(Solver *solver, IrcOp *op) {
  if (!op->def->fold || irc_result(op)->note == &VARYING) return;
  IrcArenaMark mark = irc_arena_mark(&solver->ctx->scratch);
  const IrcAttr **constants = IRC_NEW_ARRAY(&solver->ctx->scratch, const IrcAttr *, op->operand_count),
                *state = &VARYING;
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!op->operands[i]->note) state = NULL;
    constants[i] = op->operands[i]->note == &VARYING ? NULL : op->operands[i]->note;
  }
  IrcFold fold =
      state && has_constant_operand(op) ? op->def->fold(&(IrcFolder){solver->ctx, constants}, op) : (IrcFold){0};
  // A value that is not an operand could change without this op being looked at again.
  for (size_t i = 0; i < op->operand_count; i++)
    if (fold.value == op->operands[i]) state = fold.value->note;
  meet(solver, irc_result(op), fold.constant ? fold.constant : state);
  irc_arena_release(&solver->ctx->scratch, mark);
}

static void connect_channels(Solver *solver, IrcOp *op) {
  IrcChannels channels = {0};
  irc_collect_channels(&solver->ctx->scratch, op, &channels);
  for (const IrcChannel *channel = channels.items; channels.count--; channel++) {
    for (size_t i = 0; i < channel->targets.count; i++) {
      IrcValues targets = irc_target_values(channel->targets.items[i]);
      set_all(targets, NULL);
      for (size_t j = 0; j < channel->sources.count; j++)
        connect(solver, irc_source_values(channel->sources.items[j]), targets);
    }
  }
}

static void connect_calls(Solver *solver, const IrcCallNode *node) {
  IrcBlock *entry = irc_entry_block(node->function);
  if (!entry) return;
  if (irc_is_internal(node)) set_all(entry->arguments, NULL);
  // Every return meets in the first call's results, which feed the others'.
  IrcValues results = node->callers.count ? irc_results(node->callers.items[0]) : IRC_NO_VALUES;
  for (size_t i = 0; i < node->callers.count; i++) {
    const IrcOp *call = node->callers.items[i];
    set_all(irc_results(call), NULL);
    if (i) connect(solver, results, irc_results(call));
    if (irc_is_internal(node)) connect(solver, irc_call_arguments(call), entry->arguments);
  }
  IRC_FOR_BLOCKS(block, entry->region) {
    if (results.count && irc_has_trait(block->last, IRC_TRAIT_RETURNS))
      connect(solver, irc_operands(block->last), results);
  }
}

static void settle(Solver *solver) {
  while (solver->changed.count) {
    IrcValue *value = IRC_POP(&solver->changed);
    for (const Feed *feed = irc_map_get(&solver->feeds, value); feed; feed = feed->next)
      meet(solver, feed->target, value->note);
    // An op's `note` says whether the first sweep has reached it.
    IRC_FOR_USES(use, value) {
      if (use->user->note) evaluate(solver, use->user);
    }
  }
}

static void start_op(IrcOp *op) {
  op->note = false;
  set_all(irc_results(op), irc_has_trait(op, IRC_TRAIT_CONSTANT) ? op->attrs[0] : op->def->fold ? NULL : &VARYING);
  IRC_FOR_INNER_BLOCKS(block, op) set_all(block->arguments, &VARYING);
}

static void replace_with_constant(IrcContext *ctx, IrcValue *value) {
  if (value->note == &VARYING || !value->first_use) return;
  IrcBlock *block = irc_value_block(value);
  IrcBuilder b = {ctx, block, value->is_argument ? block->first : value->owner.op, irc_value_loc(value), NULL};
  irc_replace_value(&b, value, irc_constant(&b, value->note, value->type));
}

IrcStatus irc_propagate_constants(IrcContext *ctx, IrcOp *module) {
  Solver solver = {.ctx = ctx, .arena = irc_arena(ctx->heap)};
  solver.feeds.arena = &solver.arena;
  IrcOps region_ops = irc_region_ops(&solver.arena, module);
  IrcCallGraph graph = irc_call_graph(ctx, &solver.arena, module);
  IRC_WALK(op, module) start_op(op);
  for (size_t i = 0; i < region_ops.count; i++) connect_channels(&solver, region_ops.items[i]);
  for (size_t i = 0; i < graph.nodes.count; i++) connect_calls(&solver, graph.nodes.items[i]);
  settle(&solver);
  IRC_WALK(op, module) {
    op->note = true;
    evaluate(&solver, op);
    settle(&solver);
  }
  for (size_t i = 0; i < solver.candidates.count; i++) replace_with_constant(ctx, solver.candidates.items[i]);
  irc_arena_free(&solver.arena);
  return IRC_OK;
}
