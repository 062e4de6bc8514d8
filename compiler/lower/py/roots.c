// A function's frame. A reference gets a root only if it is live across an op that may collect; a callee roots its
// own arguments. It is stored once, where it is defined, since objects never move. References that are never live
// together share a root, and objects on the stack share storage in the same way.
// A root is not cleared when its reference dies. That is safe: what it holds has been traced ever since.
//
// An op that seldom runs gets a frame of its own instead, so a function whose usual paths cannot collect enters none.
#include "compiler/dialect/func_ops.h"
#include "compiler/ir/cfg.h"
#include "compiler/lower/py/lowering.h"

enum { ROOT, STORAGE, RESOURCES };

// Each frame of an op's own costs code, so a function with more such ops has just the one.
enum { MOST_OWN_FRAMES = 16 };

// The `note` of each reference that is not static. That of any other value is null.
typedef struct {
  IrcValue *value;
  bool needs[RESOURCES];
  size_t slots[RESOURCES];
  const IrcBlock *live_in;  // The block whose scan has it live.
  const IrcOp *last_user;   // In that block; null if it is live at the end.
  size_t collections;       // How many the scan had passed when it came to life.
} Lifetime;

typedef IRC_LIST(Lifetime *) Lifetimes;

typedef struct {
  Lifetimes in, out;
} Liveness;

typedef struct {
  IrcArena *arena;
  const IrcType *reference;
  IrcCfg cfg;
  Liveness *blocks;
  Lifetimes all;
  IrcOps seldom_collecting;
  IRC_LIST(bool) is_taken[RESOURCES];
} Frame;

static bool is_constant(const IrcValue *value) {
  return irc_defined_by(value, IRC_OP_LOW_ADDRESS_OF) || irc_defined_by(value, IRC_OP_LOW_APPLY);
}

static bool is_static(const IrcValue *value) {
  const IrcOp *select = irc_defined_by(value, IRC_OP_ARITH_SELECT);
  return select ? is_constant(select->operands[1]) && is_constant(select->operands[2]) : is_constant(value);
}

static bool add_once(Frame *frame, Lifetimes *list, Lifetime *lifetime) {
  if (list->count && IRC_LAST(*list) == lifetime) return false;
  IRC_PUSH(frame->arena, list, lifetime);
  return true;
}

// Walks up from each use to the definition.
static void find_live_blocks(Frame *frame, Lifetime *lifetime, IrcBlocks *pending) {
  IRC_FOR_USES(use, lifetime->value) IRC_PUSH(frame->arena, pending, use->user->block);
  while (pending->count) {
    const IrcBlock *block = IRC_POP(pending);
    if (block == irc_value_block(lifetime->value) || !add_once(frame, &frame->blocks[block->index].in, lifetime))
      continue;
    const IrcCfgNode *node = &frame->cfg.nodes[block->index];
    for (size_t i = 0; i < node->incoming.count; i++) {
      IrcBlock *source = node->incoming.items[i].branch->block;
      if (add_once(frame, &frame->blocks[source->index].out, lifetime)) IRC_PUSH(frame->arena, pending, source);
    }
  }
}

static void track(Frame *frame, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    IrcValue *value = values.items[i];
    value->note = NULL;
    if (value->type != frame->reference || is_static(value)) continue;
    Lifetime *lifetime = value->note = IRC_NEW(frame->arena, Lifetime);
    lifetime->value = value;
    lifetime->needs[STORAGE] = irc_defined_by(value, IRC_OP_LOW_LOCAL) != NULL;
    IRC_PUSH(frame->arena, &frame->all, lifetime);
  }
}

static void come_to_life(Lifetime *lifetime, const IrcBlock *block, const IrcOp *user, size_t collections) {
  if (!lifetime || lifetime->live_in == block) return;
  lifetime->live_in = block;
  lifetime->last_user = user;
  lifetime->collections = collections;
}

static void reach_start(Lifetime *lifetime, const IrcBlock *block, size_t collections) {
  if (lifetime && lifetime->live_in == block && lifetime->collections != collections) lifetime->needs[ROOT] = true;
}

// Backwards. It finds what needs a root, and where each reference is last used.
static void scan_block(const Frame *frame, const IrcBlock *block) {
  const Liveness *live = &frame->blocks[block->index];
  size_t collections = 0;
  for (size_t i = 0; i < live->out.count; i++) come_to_life(live->out.items[i], block, NULL, 0);
  for (const IrcOp *op = block->last; op; op = op->previous) {
    for (size_t i = 0; i < op->result_count; i++) reach_start(op->results[i]->note, block, collections);
    collections += op->note == IRC_PY_COLLECTS;
    for (size_t i = 0; i < op->operand_count; i++) come_to_life(op->operands[i]->note, block, op, collections);
  }
  for (size_t i = 0; i < block->arguments.count; i++) reach_start(block->arguments.items[i]->note, block, collections);
  for (size_t i = 0; i < live->in.count; i++) reach_start(live->in.items[i], block, collections);
}

static void set_taken(Frame *frame, const Lifetime *lifetime, bool is_taken) {
  for (size_t kind = 0; kind < RESOURCES; kind++)
    if (lifetime->needs[kind]) frame->is_taken[kind].items[lifetime->slots[kind]] = is_taken;
}

static void take_slots(Frame *frame, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    Lifetime *lifetime = values.items[i]->note;
    if (!lifetime) continue;
    for (size_t kind = 0; kind < RESOURCES; kind++) {
      if (!lifetime->needs[kind]) continue;
      size_t *slot = &lifetime->slots[kind];
      while (*slot < frame->is_taken[kind].count && frame->is_taken[kind].items[*slot]) ++*slot;
      if (*slot == frame->is_taken[kind].count) IRC_PUSH(frame->arena, &frame->is_taken[kind], false);
    }
    set_taken(frame, lifetime, true);
  }
}

// In reverse postorder, whatever is live into a block already has its slots.
static void assign_slots(Frame *frame, const IrcBlock *block) {
  const Liveness *live = &frame->blocks[block->index];
  for (size_t kind = 0; kind < RESOURCES; kind++)
    for (size_t i = 0; i < frame->is_taken[kind].count; i++) frame->is_taken[kind].items[i] = false;
  for (size_t i = 0; i < live->in.count; i++) set_taken(frame, live->in.items[i], true);
  scan_block(frame, block);
  take_slots(frame, block->arguments);
  for (const IrcOp *op = block->first; op; op = op->next) {
    for (size_t i = 0; i < op->operand_count; i++) {
      const Lifetime *lifetime = op->operands[i]->note;
      if (lifetime && lifetime->last_user == op) set_taken(frame, lifetime, false);
    }
    take_slots(frame, irc_results(op));
  }
}

static IrcValue *named_local(IrcBuilder *b, size_t words, const IrcType *type, const char *name) {
  IrcValue *local = irc_low_local(b, (int64_t)words, type);
  irc_set_name(local, irc_str(name));
  return local;
}

static void store_roots(const Frame *frame, IrcBuilder *entry, const IrcOp *function) {
  size_t count = frame->is_taken[ROOT].count;
  if (!count) return;
  IrcValue *roots = named_local(entry, IRC_GC_FRAME_WORDS + count, frame->reference, "roots");
  irc_call_runtime(entry, "irc_py_enter", IRC_VALUES(roots, irc_const_index(entry, (int64_t)count)), NULL);
  for (size_t i = 0; i < frame->all.count; i++) {
    const Lifetime *lifetime = frame->all.items[i];
    IrcValue *value = lifetime->value;
    if (!lifetime->needs[ROOT]) continue;
    IrcBuilder b = !value->is_argument                  ? irc_builder_after(entry->ctx, value->owner.op)
                   : value->owner.block == entry->block ? *entry
                                                        : irc_builder_before(entry->ctx, value->owner.block->first);
    irc_call_runtime(&b, "irc_py_root", IRC_VALUES(roots, irc_const_index(&b, (int64_t)lifetime->slots[ROOT]), value),
                     NULL);
  }
  IRC_FOR_BLOCKS(block, function->regions[0]) {
    IrcBuilder b = irc_builder_before(entry->ctx, block->last);
    if (block->last->id == IRC_OP_FUNC_RETURN) irc_call_runtime(&b, "irc_py_leave", IRC_VALUES(roots), NULL);
  }
}

// Ops with a frame of their own.

static void find_seldom_collecting(Frame *frame, const IrcOp *function) {
  IRC_WALK(op, function) {
    if (op->note == IRC_PY_SELDOM_COLLECTS) IRC_PUSH(frame->arena, &frame->seldom_collecting, op);
  }
  if (frame->seldom_collecting.count <= MOST_OWN_FRAMES && !irc_find_attr(function, "cold")) return;

  while (frame->seldom_collecting.count) IRC_POP(&frame->seldom_collecting)->note = IRC_PY_COLLECTS;
}

static void add_unrooted(const Frame *frame, const Lifetime *lifetime, IrcTable *seen, IrcValues *values) {
  if (!lifetime || lifetime->needs[ROOT] || irc_map_get(seen, lifetime->value)) return;
  irc_map_put(seen, lifetime->value, lifetime);
  IRC_PUSH(frame->arena, values, lifetime->value);
}

// The references that are live across `op`, and have no root in the function's frame.
static IrcValues unrooted_across(const Frame *frame, const IrcOp *op) {
  IrcTable seen = {.arena = frame->arena};
  for (const IrcOp *later = op; later; later = later->next)
    for (size_t i = 0; i < later->result_count; i++) irc_map_put(&seen, later->results[i], later);

  IrcValues values = {0};
  const Lifetimes *out = &frame->blocks[op->block->index].out;
  for (size_t i = 0; i < out->count; i++) add_unrooted(frame, out->items[i], &seen, &values);
  for (const IrcOp *later = op->next; later; later = later->next)
    for (size_t i = 0; i < later->operand_count; i++) add_unrooted(frame, later->operands[i]->note, &seen, &values);
  return values;
}

static void build_own_frames(const Frame *frame, IrcBuilder *entry) {
  IrcOps ops = frame->seldom_collecting;
  IrcValues *kept = IRC_NEW_ARRAY(frame->arena, IrcValues, ops.count);
  size_t most = 0;
  for (size_t i = 0; i < ops.count; i++) {
    kept[i] = unrooted_across(frame, ops.items[i]);
    most = irc_max(most, kept[i].count);
  }
  if (!most) return;

  IrcValue *roots = named_local(entry, IRC_GC_FRAME_WORDS + most, frame->reference, "spilled");
  for (size_t i = 0; i < ops.count; i++) {
    if (!kept[i].count) continue;

    IrcBuilder b = irc_builder_before(entry->ctx, ops.items[i]);
    irc_call_runtime(&b, "irc_py_enter", IRC_VALUES(roots, irc_const_index(&b, (int64_t)kept[i].count)), NULL);
    for (size_t j = 0; j < kept[i].count; j++)
      irc_call_runtime(&b, "irc_py_root", IRC_VALUES(roots, irc_const_index(&b, (int64_t)j), kept[i].items[j]), NULL);

    b = irc_builder_after(entry->ctx, ops.items[i]);
    irc_call_runtime(&b, "irc_py_leave", IRC_VALUES(roots), NULL);
  }
}

static void share_storage(const Frame *frame, IrcContext *ctx, const IrcBlock *entry) {
  IrcOp **shared = IRC_NEW_ARRAY(frame->arena, IrcOp *, frame->is_taken[STORAGE].count);
  for (size_t i = 0; i < frame->all.count; i++) {
    const Lifetime *lifetime = frame->all.items[i];
    if (!lifetime->needs[STORAGE]) continue;
    IrcOp *own = lifetime->value->owner.op, **local = &shared[lifetime->slots[STORAGE]];
    IrcBuilder b = irc_builder_before(ctx, entry->first);
    if (!*local) *local = named_local(&b, 0, frame->reference, "object")->owner.op;
    if (irc_low_local_count(own) > irc_low_local_count(*local))
      irc_low_local_set_count(ctx, *local, irc_low_local_count(own));
    irc_replace_op(&b, own, irc_results(*local));
  }
}

void irc_py_build_frame(IrcContext *ctx, IrcOp *function, const IrcType *reference) {
  Frame frame = {&ctx->scratch, reference, .cfg = irc_cfg(&ctx->scratch, function->regions[0])};
  IrcBlocks pending = {0};
  frame.blocks = IRC_NEW_ARRAY(frame.arena, Liveness, frame.cfg.count);
  IRC_FOR_BLOCKS(block, function->regions[0]) {
    track(&frame, block->arguments);
    IRC_FOR_OPS(op, block) track(&frame, irc_results(op));
  }
  find_seldom_collecting(&frame, function);
  for (size_t i = 0; i < frame.all.count; i++) find_live_blocks(&frame, frame.all.items[i], &pending);
  for (size_t i = 0; i < frame.cfg.count; i++) scan_block(&frame, frame.cfg.nodes[i].block);
  for (size_t i = 0; i < frame.all.count; i++) frame.all.items[i]->live_in = NULL;
  for (size_t i = 0; i < frame.cfg.count; i++) assign_slots(&frame, frame.cfg.nodes[i].block);
  IrcBuilder entry = irc_builder_before(ctx, irc_entry_block(function)->first);
  build_own_frames(&frame, &entry);
  entry = irc_builder_before(ctx, entry.block->first);
  store_roots(&frame, &entry, function);
  share_storage(&frame, ctx, entry.block);
}
