// One pass over a function in reverse postorder. It folds each branch before it looks at what follows, so no version
// is made for a call that cannot be reached.
#include "compiler/ir/effects.h"
#include "compiler/lower/py/optimize/optimizer.h"

enum {
  LARGEST_INLINED_COLD = 4,  // In ops: about what a call and the test for its exception cost.
  MOST_REMEMBERED = 16,
};

// A read of a slot, or a write, since which nothing has been written.
typedef struct Access Access;
struct Access {
  unsigned id;  // Of the op that would read it.
  const IrcValue *object, *position;
  IrcValue *value;
  const Access *earlier;
};

typedef struct {
  size_t edges;  // How many were found to lead here.
  IrcEdge edge;  // The last of them, and what was remembered there.
  const Access *accesses;
} Arrivals;

typedef struct {
  IrcPyOptimizer *o;
  IrcPyVersion *version;
  IrcPyHeat heat;          // Of the current block.
  const Access *accesses;  // Newest first.
  IrcOps to_inline;
  bool has_changed;
} Sweep;

// Slots.

static void remember(Sweep *sweep, unsigned id, const IrcOp *op, IrcValue *value) {
  Access *access = IRC_NEW(&sweep->o->ctx->scratch, Access);
  *access = (Access){id, op->operands[0], op->operands[1], value, sweep->accesses};
  sweep->accesses = access;
}

static bool is_same_position(const IrcValue *a, const IrcValue *b) {
  return a == b || (irc_constant_of(a) && irc_constant_of(a) == irc_constant_of(b));
}

static IrcValue *recall(const Sweep *sweep, const IrcOp *op) {
  const Access *access = sweep->accesses;
  for (size_t i = 0; access && i < MOST_REMEMBERED; i++, access = access->earlier)
    if (access->id == op->id && access->object == op->operands[0] &&
        is_same_position(access->position, op->operands[1]))
      return access->value;
  return NULL;
}

static void note_effects(Sweep *sweep, const IrcOp *op) {
  if (irc_own_effects(op) & IRC_WRITES) sweep->accesses = NULL;

  if (op->id == IRC_OP_PY_SET_SLOT) remember(sweep, IRC_OP_PY_GET_SLOT, op, irc_py_set_slot_value(op));
  if (op->id == IRC_OP_PY_GET_SLOT || op->id == IRC_OP_PY_MRO_LOOKUP) remember(sweep, op->id, op, irc_result(op));
}

// Calls.

// There is nothing to gain from types until what is called, which is the first operand, is known.
static bool calls_unknown_method(const IrcPyOptimizer *o, const IrcPyVersion *callee, IrcValues operands) {
  const IrcPyOriginal *original = callee->original;
  bool calls_its_first = original->function == o->program.call || irc_map_get(&o->outlined, original->generic->op);
  if (!calls_its_first || !operands.count) return false;

  return callee->assumptions.items[0].kind == IRC_PY_ANY && !irc_py_known_type(o, operands.items[0]);
}

static bool should_inline(const IrcPyOptimizer *o, const IrcPyVersion *callee, IrcPyHeat heat) {
  size_t largest = heat == IRC_PY_HOT ? IRC_PY_LARGEST_INLINED : LARGEST_INLINED_COLD;
  return callee->size <= largest && !callee->calls_itself && o->fuel;
}

static void use_summary(Sweep *sweep, IrcBuilder *b, IrcOp *call, const IrcPyVersion *callee) {
  if (callee->result && irc_result(call)->first_use) {
    irc_replace_uses(irc_result(call), irc_py_constant(b, callee->result));
    sweep->has_changed = true;
  }

  if (!callee->may_raise && irc_py_is_caught(call)) {
    irc_py_never_raises(b, call);
    sweep->has_changed = true;
  }

  if (!callee->returns && !irc_py_is_caught(call) && call->next->id != IRC_OP_PY_UNREACHABLE) {
    irc_py_split_before(b->ctx, call->next);
    IrcBuilder end = irc_builder_after(b->ctx, call);
    irc_py_unreachable(&end);
    sweep->has_changed = true;
  }
}

// Returns whether the call is gone.
static bool simplify_call(Sweep *sweep, IrcBuilder *b, IrcOp *call) {
  IrcPyOptimizer *o = sweep->o;
  IrcPyVersion *old = irc_py_called_version(o, call);
  if (!old) return false;

  IrcValues operands = irc_py_call_arguments(call);
  IrcPyHeat heat = calls_unknown_method(o, old, operands) ? IRC_PY_FALLBACK : sweep->heat;
  const IrcPyVersion *callee = irc_py_choose_version(o, b, old, &operands, heat);
  if (callee != old) {
    irc_set_segment(o->ctx, call, IRC_PY_CALL_ARGUMENTS, operands);
    irc_py_call_set_callee(o->ctx, call, callee->symbol);
    sweep->has_changed = true;
  }
  if (callee->progress != IRC_PY_FINISHED) return false;

  const IrcAttr *result = irc_py_interpret_call(o, call);
  if (result) {
    irc_py_never_raises(b, call);
    irc_replace_op(b, call, IRC_VALUES(irc_py_constant(b, result)));
    return true;
  }

  use_summary(sweep, b, call, callee);
  if (!should_inline(o, callee, heat)) return false;

  // Straight code goes in at once, since what follows may depend on it. The rest would change the graph of blocks.
  irc_py_spend(o, callee->size + 1);
  bool is_straight = irc_has_one_block(callee->op->regions[0]) && callee->returns && !callee->has_calls;
  if (is_straight && !irc_py_is_caught(call)) return irc_py_inline(o->ctx, call, callee->op);

  IRC_PUSH(&o->ctx->scratch, &sweep->to_inline, call);
  return false;
}

// Returns whether the op is gone. What replaces it then stands in its place.
static bool simplify_op(Sweep *sweep, IrcOp *op) {
  IrcBuilder b = irc_builder_before(sweep->o->ctx, op);
  if (op->id == IRC_OP_PY_CALL) return simplify_call(sweep, &b, op);

  IrcValue *value = op->result_count == 1 ? irc_py_evaluate(sweep->o, &b, op) : NULL;
  if (!value) value = recall(sweep, op);
  if (value) irc_replace_op(&b, op, IRC_VALUES(value));
  else if (op->def->simplify && op->id != IRC_OP_PY_MEM_INIT_OBJECT) op->def->simplify(&b, op);
  return !op->block;
}

static void simplify_block(Sweep *sweep, IrcBlock *block) {
  for (IrcOp *op = block->first; op;) {
    const IrcOp *previous = op->previous;
    if (simplify_op(sweep, op)) {
      sweep->has_changed = true;
      op = previous ? previous->next : block->first;
    } else {
      note_effects(sweep, op);
      op = op->next;
    }
  }
}

// Blocks.

typedef enum { NO_LOOP, LOOP_HEADER, IRREDUCIBLE_ENTRY } LoopRole;

static LoopRole loop_role(const IrcCfg *cfg, const IrcCfgNode *node) {
  LoopRole role = NO_LOOP;
  for (size_t i = 0; i < node->incoming.count; i++) {
    const IrcBlock *source = node->incoming.items[i].branch->block;
    if (source->index < node->block->index) continue;
    if (!irc_dominates(cfg, node->block, source)) return IRREDUCIBLE_ENTRY;
    role = LOOP_HEADER;
  }
  return role;
}

static void enter_by_only_edge(Sweep *sweep, const IrcBlock *block, const Arrivals *arrivals) {
  IrcValues operands = irc_successor_operands(arrivals->edge.branch, arrivals->edge.successor);
  for (size_t i = 0; i < operands.count; i++) irc_replace_uses(block->arguments.items[i], operands.items[i]);
  sweep->accesses = arrivals->accesses;
}

bool irc_py_simplify(IrcPyOptimizer *o, IrcPyVersion *version) {
  IrcArena *scratch = &o->ctx->scratch;
  IrcCfg cfg = irc_cfg(scratch, version->op->regions[0]);
  const bool *is_fallback = irc_py_find_fallbacks(scratch, &cfg);
  Arrivals *arrivals = IRC_NEW_ARRAY(scratch, Arrivals, cfg.count);
  LoopRole *roles = IRC_NEW_ARRAY(scratch, LoopRole, cfg.count);
  for (size_t i = 0; i < cfg.count; i++) roles[i] = loop_role(&cfg, &cfg.nodes[i]);

  Sweep sweep = {o, .version = version};
  for (size_t i = 0; i < cfg.count; i++) {
    IrcBlock *block = cfg.nodes[i].block;
    if (i && !arrivals[i].edges && roles[i] != IRREDUCIBLE_ENTRY) continue;

    sweep.heat = is_fallback[i] ? IRC_PY_FALLBACK : version->is_hot ? IRC_PY_HOT : IRC_PY_COLD;
    sweep.accesses = NULL;
    if (arrivals[i].edges == 1 && roles[i] == NO_LOOP) enter_by_only_edge(&sweep, block, &arrivals[i]);
    simplify_block(&sweep, block);

    for (size_t j = 0; j < block->last->successor_count; j++) {
      Arrivals *next = &arrivals[block->last->successors[j]->index];
      *next = (Arrivals){next->edges + 1, {block->last, j}, sweep.accesses};
    }
  }

  irc_prune_regions(scratch, version->op);

  // Backwards, so that splitting a block at each call moves each op only once.
  for (size_t i = sweep.to_inline.count; i--;) {
    IrcOp *call = sweep.to_inline.items[i];
    if (call->block) sweep.has_changed |= irc_py_inline(o->ctx, call, irc_py_called_version(o, call)->op);
  }
  return sweep.has_changed;
}
