// Finds the values that are constant on every path, through loops, branches and calls.
// It is optimistic and sparse. Constants first spread as if nothing else ever reached their targets. Then each
// target that something unknown does reach becomes VARYING, with all that followed from it.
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
  IrcTable states;  // From a value to a constant or VARYING. Most values never get one.
  IrcTable feeds;
  IrcValues sources, changed;
  IrcValues candidates;  // The values that have been constant.
  bool is_retracting;
} Solver;

static const IrcAttr *state_of(const Solver *solver, const IrcValue *value) {
  return irc_constant_of(value) ? irc_constant_of(value) : irc_map_get(&solver->states, value);
}

static void meet(Solver *solver, IrcValue *value, const IrcAttr *state) {
  const IrcAttr *old = irc_map_get(&solver->states, value);
  if (old == state || old == &VARYING || (!old && solver->is_retracting)) return;
  irc_map_put(&solver->states, value, old ? &VARYING : state);
  IRC_PUSH(&solver->arena, &solver->changed, value);
  if (!old) IRC_PUSH(&solver->arena, &solver->candidates, value);
}

static void connect(Solver *solver, IrcValues sources, IrcValues targets) {
  for (size_t i = 0; i < sources.count; i++) {
    Feed feed = {targets.items[i], irc_map_get(&solver->feeds, sources.items[i])};
    if (!feed.next) IRC_PUSH(&solver->arena, &solver->sources, sources.items[i]);
    irc_map_put(&solver->feeds, sources.items[i], irc_arena_copy(&solver->arena, &feed, 1, sizeof feed));
  }
}

static void feed_targets(Solver *solver, const IrcValue *source, const IrcAttr *state) {
  for (const Feed *feed = irc_map_get(&solver->feeds, source); feed; feed = feed->next)
    meet(solver, feed->target, state);
}

static void evaluate(Solver *solver, IrcOp *op) {
  if (!op->def->fold) return;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!state_of(solver, op->operands[i])) return;
  IrcArenaMark mark = irc_arena_mark(&solver->ctx->scratch);
  const IrcAttr **constants = IRC_NEW_ARRAY(&solver->ctx->scratch, const IrcAttr *, op->operand_count),
                *state = &VARYING;
  for (size_t i = 0; i < op->operand_count; i++)
    if (state_of(solver, op->operands[i]) != &VARYING) constants[i] = state_of(solver, op->operands[i]);
  IrcFold fold = op->def->fold(&(IrcFolder){solver->ctx, constants}, op);
  // A value that is not an operand could change without this op being looked at again.
  for (size_t i = 0; i < op->operand_count; i++)
    if (fold.value == op->operands[i]) state = state_of(solver, fold.value);
  meet(solver, irc_result(op), fold.constant ? fold.constant : state);
  irc_arena_release(&solver->ctx->scratch, mark);
}

static void settle(Solver *solver) {
  while (solver->changed.count) {
    const IrcValue *value = IRC_POP(&solver->changed);
    feed_targets(solver, value, state_of(solver, value));
    IRC_FOR_USES(use, value) evaluate(solver, use->user);
  }
}

static void connect_channels(Solver *solver, IrcOp *op) {
  IrcArenaMark mark = irc_arena_mark(&solver->ctx->scratch);
  IrcChannels channels = {0};
  irc_prune_regions(&solver->ctx->scratch, op);
  irc_collect_channels(&solver->ctx->scratch, op, &channels);
  for (const IrcChannel *channel = channels.items; channels.count--; channel++)
    for (size_t i = 0; i < channel->targets.count; i++)
      for (size_t j = 0; j < channel->sources.count; j++)
        connect(solver, irc_source_values(channel->sources.items[j]), irc_target_values(channel->targets.items[i]));
  irc_arena_release(&solver->ctx->scratch, mark);
}

static void connect_calls(Solver *solver, const IrcCallNode *node) {
  IrcBlock *entry = irc_entry_block(node->function);
  if (!entry || !node->callers.count) return;
  // Every return meets in the first call's results, which feed the others'.
  IrcValues results = irc_results(node->callers.items[0]);
  for (size_t i = 0; i < node->callers.count; i++) {
    const IrcOp *call = node->callers.items[i];
    if (i) connect(solver, results, irc_results(call));
    if (irc_is_internal(node)) connect(solver, irc_call_arguments(call), entry->arguments);
  }
  IRC_FOR_BLOCKS(block, entry->region) {
    if (irc_has_trait(block->last, IRC_TRAIT_RETURNS)) connect(solver, irc_operands(block->last), results);
  }
}

static void replace_with_constant(IrcContext *ctx, IrcValue *value, const IrcAttr *state) {
  if (state == &VARYING || !value->first_use) return;
  IrcBlock *block = irc_value_block(value);
  IrcBuilder b = {ctx, block, value->is_argument ? block->first : value->owner.op, irc_value_loc(value), NULL};
  irc_replace_value(&b, value, irc_constant(&b, state, value->type));
}

IrcStatus irc_propagate_constants(IrcContext *ctx, IrcOp *module) {
  Solver solver = {.ctx = ctx, .arena = irc_arena(ctx->heap)};
  solver.feeds.arena = solver.states.arena = &solver.arena;
  IRC_WALK(op, module) {
    if (op->region_count) connect_channels(&solver, op);
    else evaluate(&solver, op);
  }
  IrcCallGraph graph =
      irc_may_have_trait(ctx, IRC_TRAIT_CALL) ? irc_call_graph(ctx, &solver.arena, module) : (IrcCallGraph){0};
  for (size_t i = 0; i < graph.nodes.count; i++) connect_calls(&solver, graph.nodes.items[i]);
  IrcValues sources = solver.sources;
  for (size_t i = 0; i < sources.count; i++)
    if (irc_constant_of(sources.items[i])) feed_targets(&solver, sources.items[i], irc_constant_of(sources.items[i]));
  settle(&solver);
  solver.is_retracting = true;
  for (size_t i = 0; i < sources.count; i++)
    if (!state_of(&solver, sources.items[i])) feed_targets(&solver, sources.items[i], &VARYING);
  settle(&solver);
  for (size_t i = 0; i < solver.candidates.count; i++)
    replace_with_constant(ctx, solver.candidates.items[i], state_of(&solver, solver.candidates.items[i]));
  irc_arena_free(&solver.arena);
  return IRC_OK;
}
