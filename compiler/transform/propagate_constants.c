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

// What is known of a value. Most values never get one.
typedef struct {
  IrcValue *value;
  const IrcAttr *state;  // Null, a constant, or VARYING.
  Feed *feeds;
} Node;

typedef struct {
  IrcContext *ctx;
  IrcArena arena;
  IRC_LIST(Node) nodes;  // A value's `note` is its position here.
  IrcValues sources, changed;
  IrcValues candidates;  // The values that have been constant.
  bool has_constant_sources;
  bool is_retracting;
} Solver;

// Null if it has none. Notes are never cleared, so one counts only if its node points back.
static Node *find_node(const Solver *solver, const IrcValue *value) {
  uintptr_t position = (uintptr_t)value->note;
  if (position >= solver->nodes.count) return NULL;

  Node *node = &solver->nodes.items[position];
  return node->value == value ? node : NULL;
}

// Valid until the next node is made.
static Node *node_for(Solver *solver, IrcValue *value) {
  Node *node = find_node(solver, value);
  if (node) return node;

  value->note = (void *)(uintptr_t)solver->nodes.count;
  IRC_PUSH(&solver->arena, &solver->nodes, (Node){.value = value});
  return &IRC_LAST(solver->nodes);
}

static const IrcAttr *inferred_state(const Solver *solver, const IrcValue *value) {
  const Node *node = find_node(solver, value);
  return node ? node->state : NULL;
}

static const IrcAttr *state_of(const Solver *solver, const IrcValue *value) {
  return irc_constant_of(value) ? irc_constant_of(value) : inferred_state(solver, value);
}

static void meet(Solver *solver, IrcValue *value, const IrcAttr *state) {
  const IrcAttr *old = inferred_state(solver, value);
  if (old == state || old == &VARYING || (!old && solver->is_retracting)) return;

  node_for(solver, value)->state = old ? &VARYING : state;
  IRC_PUSH(&solver->arena, &solver->changed, value);
  if (!old) IRC_PUSH(&solver->arena, &solver->candidates, value);
}

static void connect(Solver *solver, IrcValues sources, IrcValues targets) {
  for (size_t i = 0; i < sources.count; i++) {
    Node *source = node_for(solver, sources.items[i]);
    if (!source->feeds) IRC_PUSH(&solver->arena, &solver->sources, source->value);
    if (irc_constant_of(source->value)) solver->has_constant_sources = true;

    Feed *feed = IRC_NEW(&solver->arena, Feed);
    *feed = (Feed){targets.items[i], source->feeds};
    source->feeds = feed;
  }
}

static void feed_targets(Solver *solver, const IrcValue *source, const IrcAttr *state) {
  const Node *node = find_node(solver, source);
  for (const Feed *feed = node ? node->feeds : NULL; feed; feed = feed->next) meet(solver, feed->target, state);
}

static void evaluate(Solver *solver, IrcOp *op) {
  if (!op->def->fold) return;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!state_of(solver, op->operands[i])) return;

  IrcArenaMark mark = irc_arena_mark(&solver->ctx->scratch);
  const IrcAttr **constants = IRC_NEW_ARRAY(&solver->ctx->scratch, const IrcAttr *, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++)
    if (state_of(solver, op->operands[i]) != &VARYING) constants[i] = state_of(solver, op->operands[i]);
  IrcFold fold = op->def->fold(&(IrcFolder){solver->ctx, constants}, op);

  // A value that is not an operand could change without this op being looked at again.
  const IrcAttr *state = &VARYING;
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

static void connect_module(Solver *solver, IrcOp *module) {
  IRC_WALK(op, module) {
    if (op->region_count) connect_channels(solver, op);
    else evaluate(solver, op);
  }
  if (!irc_may_have_trait(solver->ctx, IRC_TRAIT_CALL)) return;

  IrcCallGraph graph = irc_call_graph(solver->ctx, &solver->arena, module);
  for (size_t i = 0; i < graph.nodes.count; i++) connect_calls(solver, graph.nodes.items[i]);
}

static void spread_constants(Solver *solver) {
  for (size_t i = 0; solver->has_constant_sources && i < solver->sources.count; i++) {
    const IrcValue *source = solver->sources.items[i];
    if (irc_constant_of(source)) feed_targets(solver, source, irc_constant_of(source));
  }
  settle(solver);
}

static void retract_constants(Solver *solver) {
  solver->is_retracting = true;
  for (size_t i = 0; solver->candidates.count && i < solver->sources.count; i++) {
    const IrcValue *source = solver->sources.items[i];
    if (!state_of(solver, source)) feed_targets(solver, source, &VARYING);
  }
  settle(solver);
}

IrcStatus irc_propagate_constants(IrcContext *ctx, IrcOp *module) {
  Solver solver = {.ctx = ctx, .arena = irc_arena(ctx->heap)};
  connect_module(&solver, module);
  spread_constants(&solver);
  retract_constants(&solver);

  for (size_t i = 0; i < solver.candidates.count; i++)
    replace_with_constant(ctx, solver.candidates.items[i], state_of(&solver, solver.candidates.items[i]));
  irc_arena_free(&solver.arena);
  return IRC_OK;
}
