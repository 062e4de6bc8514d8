// Tail duplication. A trace is one new block that does what a path of old ones does, with the branches along it folded.
// It never enters the header of a loop, so loops keep their shape, and no value on the path is used before it is
// copied.
#include "compiler/lower/py/optimize/optimizer.h"

// In ops that do not fold.
enum { LONGEST_THREAD = 10, LONGEST_GUARDED = 48 };

typedef struct {
  IrcPyOptimizer *o;
  IrcPyTrace *trace;
  IrcBuilder b;
  size_t length;
  bool has_reached_call;
} Tracer;

static IrcValue *copy_of(const IrcPyTrace *trace, IrcValue *value) {
  IrcValue *copy = irc_map_get(&trace->copies, value);
  return copy ? copy : value;
}

static bool is_loop_header(const IrcCfg *cfg, const IrcBlock *block) {
  const IrcCfgNode *node = &cfg->nodes[block->index];
  for (size_t i = 0; i < node->incoming.count; i++)
    if (node->incoming.items[i].branch->block->index >= block->index) return true;
  return false;
}

// Building.

static bool calls_wanted(const IrcPyTrace *trace, const IrcOp *op) {
  if (op->id != IRC_OP_PY_CALL && op->id != IRC_OP_PY_FUNCTION_CALL) return false;
  if (op->id == IRC_OP_PY_FUNCTION_CALL && irc_constant_of(irc_py_function_call_function(op))) return true;

  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_constant_of(op->operands[i]) == trace->wanted) return true;
  return false;
}

// Returns whether it folded.
static bool copy_op(Tracer *tracer, const IrcOp *op) {
  IrcPyTrace *trace = tracer->trace;
  IrcOp *copy = irc_clone_op(&tracer->b, op, &trace->copies);
  IrcValues results = irc_results(op);
  IRC_PUSH_ALL(&tracer->o->ctx->scratch, &trace->originals, results);
  irc_py_spend(tracer->o, 1);

  IrcValue *value = op->result_count == 1 ? irc_py_evaluate(tracer->o, &tracer->b, copy) : NULL;
  if (value) {
    irc_map_put(&trace->copies, irc_result(op), value);
    irc_op_erase(copy);
    return true;
  }

  tracer->length += !irc_has_trait(op, IRC_TRAIT_CONSTANT) && op->id != IRC_OP_PY_IRC_TYPED;
  tracer->has_reached_call |= trace->wanted && calls_wanted(trace, copy);
  return false;
}

// The successor that a branch is known to take, or SIZE_MAX.
static size_t taken_successor(const IrcPyTrace *trace, const IrcOp *branch) {
  int64_t condition;
  if (branch->id == IRC_OP_CF_BR) return 0;
  if (branch->id != IRC_OP_CF_COND_BR) return SIZE_MAX;
  return irc_match_int(copy_of(trace, irc_cf_cond_br_condition(branch)), &condition) ? !condition : SIZE_MAX;
}

static IrcValues copies_of(IrcContext *ctx, const IrcPyTrace *trace, IrcValues values) {
  IrcValues copies = {0};
  for (size_t i = 0; i < values.count; i++) IRC_PUSH(&ctx->scratch, &copies, copy_of(trace, values.items[i]));
  return copies;
}

// The end of the last block that was worth copying.
typedef struct {
  const IrcOp *terminator, *last_copy;
  size_t originals;
} End;

static void finish_at(Tracer *tracer, End end) {
  IrcPyTrace *trace = tracer->trace;
  while (trace->block->last != end.last_copy) irc_op_erase(trace->block->last);
  while (trace->originals.count > end.originals) irc_map_put(&trace->copies, IRC_POP(&trace->originals), NULL);

  size_t taken = taken_successor(trace, end.terminator);
  if (taken == SIZE_MAX) {
    irc_clone_op(&tracer->b, end.terminator, &trace->copies);
    return;
  }
  IrcValues operands = copies_of(tracer->o->ctx, trace, irc_successor_operands(end.terminator, taken));
  irc_cf_br(&tracer->b, end.terminator->successors[taken], operands);
}

bool irc_py_build_trace(IrcPyOptimizer *o, const IrcCfg *cfg, IrcPyTrace *trace, IrcBlock *block, IrcValues arguments) {
  IrcContext *ctx = o->ctx;
  size_t longest = trace->wanted ? LONGEST_GUARDED : LONGEST_THREAD;
  Tracer tracer = {o, trace, .b = {ctx, trace->block, NULL, block->last->loc, NULL}};
  End end = {0};

  while (!is_loop_header(cfg, block) && !tracer.has_reached_call) {
    for (size_t i = 0; i < arguments.count; i++) {
      irc_map_put(&trace->copies, block->arguments.items[i], arguments.items[i]);
      IRC_PUSH(&ctx->scratch, &trace->originals, block->arguments.items[i]);
    }

    size_t length_before = tracer.length;
    bool has_folded = false;
    for (const IrcOp *op = block->first; op != block->last && tracer.length <= longest; op = op->next)
      has_folded |= copy_op(&tracer, op);
    if (tracer.length > longest) break;

    const IrcOp *branch = block->last;
    size_t taken = taken_successor(trace, branch);
    bool is_decided = taken != SIZE_MAX && branch->id == IRC_OP_CF_COND_BR;
    bool is_gain = is_decided || (has_folded && tracer.length == length_before);
    if (trace->wanted ? tracer.has_reached_call : is_gain)
      end = (End){branch, trace->block->last, trace->originals.count};
    if (taken == SIZE_MAX) break;

    arguments = copies_of(ctx, trace, irc_successor_operands(branch, taken));
    block = branch->successors[taken];
  }

  if (end.terminator) finish_at(&tracer, end);
  else irc_block_erase(trace->block);
  return end.terminator != NULL;
}

// Joining.

// A value with two definitions. The arrays are by the index of a block.
typedef struct {
  IrcContext *ctx;
  const IrcCfg *cfg;
  IrcValue *original, *copy;
  const IrcBlock *home, *trace;
  bool *is_live_in, *has_argument;
  IrcValue **at_start;
} Merge;

static IrcValue *at_end(const Merge *merge, const IrcBlock *block) {
  if (block == merge->trace) return merge->copy;
  return block == merge->home ? merge->original : merge->at_start[block->index];
}

static void find_live_blocks(const Merge *merge, IrcBlocks pending) {
  while (pending.count) {
    const IrcBlock *block = IRC_POP(&pending);
    if (block == merge->home || block == merge->trace || merge->is_live_in[block->index]) continue;

    merge->is_live_in[block->index] = true;
    const IrcCfgNode *node = &merge->cfg->nodes[block->index];
    for (size_t i = 0; i < node->incoming.count; i++)
      IRC_PUSH(&merge->ctx->scratch, &pending, node->incoming.items[i].branch->block);
  }
}

// Returns whether the definition that reaches the block has changed. It gets an argument where two meet.
static bool update_definition(const Merge *merge, const IrcCfgNode *node) {
  size_t index = node->block->index;
  IrcValue *reaching = NULL;

  for (size_t i = 0; i < node->incoming.count && !merge->has_argument[index]; i++) {
    IrcValue *value = at_end(merge, node->incoming.items[i].branch->block);
    merge->has_argument[index] = value && reaching && value != reaching;
    if (merge->has_argument[index]) reaching = irc_add_argument(merge->ctx, node->block, value->type);
    else if (value) reaching = value;
  }

  bool has_changed = reaching && reaching != merge->at_start[index];
  if (has_changed) merge->at_start[index] = reaching;
  return has_changed;
}

static void pass_definitions(const Merge *merge, const IrcCfgNode *node) {
  for (size_t i = 0; i < node->incoming.count; i++) {
    IrcEdge edge = node->incoming.items[i];
    IrcValues operands = irc_values_copy(merge->ctx, irc_successor_operands(edge.branch, edge.successor));
    IRC_PUSH(&merge->ctx->scratch, &operands, at_end(merge, edge.branch->block));
    irc_set_segment(merge->ctx, edge.branch, irc_successor_segment(edge.branch, edge.successor), operands);
  }
}

static void merge_definitions(IrcPyOptimizer *o, Merge merge) {
  IrcArena *scratch = &o->ctx->scratch;
  const IrcCfg *cfg = merge.cfg;
  IRC_LIST(IrcUse *) uses = {0};
  IrcBlocks users = {0};
  IRC_FOR_USES(use, merge.original) {
    IrcBlock *block = use->user->block;
    if (block == merge.home || block == merge.trace || block->index == IRC_UNREACHABLE) continue;
    IRC_PUSH(scratch, &uses, use);
    IRC_PUSH(scratch, &users, block);
  }
  if (!uses.count) return;

  merge.is_live_in = IRC_NEW_ARRAY(scratch, bool, cfg->count);
  merge.has_argument = IRC_NEW_ARRAY(scratch, bool, cfg->count);
  merge.at_start = IRC_NEW_ARRAY(scratch, IrcValue *, cfg->count);
  find_live_blocks(&merge, users);

  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t i = 0; i < cfg->count; i++)
      if (merge.is_live_in[i]) has_changed |= update_definition(&merge, &cfg->nodes[i]);
  }

  // Before the branches get new operands, which moves their uses.
  for (size_t i = 0; i < uses.count; i++) {
    IrcOp *user = uses.items[i]->user;
    irc_set_operand(user, irc_use_index(uses.items[i]), merge.at_start[user->block->index]);
  }
  for (size_t i = 0; i < cfg->count; i++)
    if (merge.has_argument[i]) pass_definitions(&merge, &cfg->nodes[i]);
}

void irc_py_join_trace(IrcPyOptimizer *o, const IrcPyTrace *trace) {
  IrcRegion *region = trace->block->region;
  IrcCfg cfg = irc_py_rebuild_cfg(o, region);

  for (size_t i = 0; i < trace->originals.count; i++) {
    IrcValue *original = trace->originals.items[i];
    if (irc_constant_of(original)) {
      irc_op_move(irc_defining_op(original), region->first, region->first->first);
      continue;
    }
    merge_definitions(
        o, (Merge){o->ctx, &cfg, original, copy_of(trace, original), irc_value_block(original), .trace = trace->block});
  }
  irc_erase_unreachable_blocks(region);
}

// Jump threading.

static bool passes_known_value(const IrcPyOptimizer *o, IrcValues operands) {
  for (size_t i = 0; i < operands.count; i++)
    if (irc_constant_of(operands.items[i]) || irc_py_known_type(o, operands.items[i])) return true;
  return false;
}

static bool thread_edge(IrcPyOptimizer *o, const IrcCfg *cfg, IrcEdge edge) {
  IrcContext *ctx = o->ctx;
  IrcBlock *source = edge.branch->block, *target = edge.branch->successors[edge.successor];
  IrcValues operands = irc_values_copy(ctx, irc_successor_operands(edge.branch, edge.successor));
  if (cfg->nodes[target->index].incoming.count == 1 || !passes_known_value(o, operands)) return false;

  IrcPyTrace trace = {.copies = {.arena = &ctx->scratch}, .block = irc_block_new(ctx, NULL, IRC_NO_TYPES)};
  irc_block_move(trace.block, source->region, source->next);
  if (!irc_py_build_trace(o, cfg, &trace, target, operands)) return false;

  edge.branch->successors[edge.successor] = trace.block;
  irc_set_segment(ctx, edge.branch, irc_successor_segment(edge.branch, edge.successor), IRC_NO_VALUES);
  irc_py_join_trace(o, &trace);
  return true;
}

bool irc_py_thread_jumps(IrcPyOptimizer *o, IrcOp *function) {
  IrcArena *scratch = &o->ctx->scratch;
  IrcCfg cfg = irc_cfg(scratch, function->regions[0]);
  const bool *is_fallback = irc_py_find_fallbacks(scratch, &cfg);
  IrcOps branches = {0};
  for (size_t i = 0; i < cfg.count; i++)
    if (!is_fallback[i]) IRC_PUSH(scratch, &branches, cfg.nodes[i].block->last);

  IrcArenaMark mark = irc_arena_mark(scratch);
  bool has_changed = false;
  for (size_t i = 0; i < branches.count && o->fuel && o->graph_fuel; i++) {
    IrcOp *branch = branches.items[i];
    for (size_t j = 0; branch->block && j < branch->successor_count; j++) {
      if (!thread_edge(o, &cfg, (IrcEdge){branch, j})) continue;

      irc_arena_release(scratch, mark);
      cfg = irc_py_rebuild_cfg(o, function->regions[0]);
      has_changed = true;
    }
  }
  return has_changed;
}
