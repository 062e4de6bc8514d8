// Which contents of a buffer are still needed at an op, and where a buffer is needed no more.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/cfg.h"
#include "compiler/lower/bufferize/bufferize.h"

void irc_number_ops(IrcOp *function) {
  uint32_t position = 0;
  IRC_WALK(op, function) op->note = ++position;
}

// The op in `region` that is, or holds, `op`. Null if there is none.
static IrcOp *ancestor_in(const IrcRegion *region, IrcOp *op) {
  while (op->block->region != region && !irc_has_trait(op, IRC_TRAIT_FUNCTION)) op = irc_parent(op);
  return op->block->region == region ? op : NULL;
}

static uint32_t position_after(const IrcOp *op) {
  while (!op->next && irc_has_one_block(op->block->region) && !irc_has_trait(irc_parent(op), IRC_TRAIT_FUNCTION))
    op = irc_parent(op);
  return op->next ? op->next->note : UINT32_MAX;
}

static bool needs_contents(const IrcUse *use) { return !irc_has_trait(use->user, IRC_TRAIT_INSPECTS); }

static bool is_lent_by(const IrcBuffer *buffer, const IrcBuffer *lender) {
  for (size_t i = 0; i < buffer->lenders.count; i++)
    if (buffer->lenders.items[i] == lender) return true;
  return false;
}

bool irc_may_share_memory(const IrcBuffer *a, const IrcBuffer *b) {
  return a == b || is_lent_by(a, b) || is_lent_by(b, a);
}

static const IrcCfg *cfg_of(IrcBufferizer *z, const IrcRegion *region) {
  IrcCfg *cfg = irc_map_get(&z->cfgs, region);
  if (cfg) return cfg;
  cfg = IRC_NEW(z->arena, IrcCfg);
  *cfg = irc_cfg(z->arena, region);
  irc_map_put(&z->cfgs, region, cfg);
  return cfg;
}

// Blocks of one region, in the order in which they were added.
typedef struct {
  IrcBlocks list;
  IrcTable members;
} BlockSet;

static void add_block(BlockSet *set, IrcBlock *block) {
  if (irc_map_get(&set->members, block)) return;
  irc_map_put(&set->members, block, block);
  IRC_PUSH(set->members.arena, &set->list, block);
}

// Adds each block that reaches one of the set without passing through `home`.
static void add_predecessors(IrcBufferizer *z, BlockSet *set, const IrcBlock *home) {
  for (size_t i = 0; i < set->list.count; i++) {
    const IrcBlock *block = set->list.items[i];
    const IrcCfg *cfg = cfg_of(z, block->region);
    for (size_t j = 0; block != home && j < cfg->nodes[block->index].incoming.count; j++)
      add_block(set, cfg->nodes[block->index].incoming.items[j].branch->block);
  }
}

static bool has_successor_in(const BlockSet *set, const IrcBlock *block, const IrcBlock *home) {
  for (size_t i = 0; i < block->last->successor_count; i++)
    if (block->last->successors[i] != home && irc_map_get(&set->members, block->last->successors[i])) return true;
  return false;
}

static bool branches_to(IrcBufferizer *z, const IrcBlock *from, IrcBlock *to, const IrcBlock *home) {
  if (to == home || !from->last->successor_count) return false;
  IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
  BlockSet reaching = {.members = {.arena = &z->ctx->scratch}};
  add_block(&reaching, to);
  add_predecessors(z, &reaching, home);
  bool reaches = has_successor_in(&reaching, from, home);
  irc_arena_release(&z->ctx->scratch, mark);
  return reaches;
}

static uint32_t last_live_block(IrcBufferizer *z, const IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  BlockSet live = {.members = {.arena = &z->ctx->scratch}};
  IRC_FOR_USES(use, value) add_block(&live, ancestor_in(home->region, use->user)->block);
  add_predecessors(z, &live, home);
  size_t last = 0;
  for (size_t i = 0; i < live.list.count; i++) last = irc_max(last, live.list.items[i]->index);
  return (uint32_t)last;
}

static void record(IrcBufferizer *z, IrcBuffer *buffer, IrcResident resident) {
  IRC_PUSH(z->arena, &buffer->residents, resident.value);
  IRC_PUSH(z->arena, &buffer->readable, resident);
}

void irc_add_resident(IrcBufferizer *z, IrcBuffer *buffer, IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  IrcResident resident = {value, 0, UINT32_MAX};
  IRC_FOR_USES(use, value) {
    const IrcOp *user = ancestor_in(home->region, use->user);
    resident.dead_from = (uint32_t)irc_max(resident.dead_from, user->block == home ? position_after(user) : UINT32_MAX);
  }
  if (buffer->is_writable && resident.dead_from == UINT32_MAX && irc_has_trait(home->region->op, IRC_TRAIT_FUNCTION) &&
      !irc_has_one_block(home->region))
    resident.last_block = last_live_block(z, value);
  record(z, buffer, resident);
  for (size_t i = 0; i < buffer->lenders.count; i++) record(z, buffer->lenders.items[i], resident);
}

// Ops are placed in reverse postorder, so what is dead at one is dead at the rest.
static bool is_dead_at(IrcResident resident, const IrcOp *op) {
  if (resident.last_block == UINT32_MAX) return resident.dead_from <= op->note;
  while (op->block->region != irc_value_block(resident.value)->region) op = irc_parent(op);
  return op->block->index > resident.last_block;
}

static bool repeats_regions(const IrcOp *op) { return irc_has_trait(op, IRC_TRAIT_LOOP) || !op->def->flow_count; }

static bool is_inside(IrcOp *inner, const IrcOp *op) {
  return inner != op && ancestor_in(op->block->region, inner) == op;
}

bool irc_is_at_or_after(IrcOp *user, const IrcOp *op) {
  const IrcOp *level = ancestor_in(op->block->region, user);
  return level == op || (level && level->block == op->block && level->note > op->note);
}

// Whether `user` may read `value` once `op` has started, before the value is defined anew.
static bool may_follow(IrcBufferizer *z, IrcOp *user, const IrcOp *op, const IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  if (is_inside(user, op)) return true;
  for (;; op = irc_parent(op)) {
    const IrcOp *level = ancestor_in(op->block->region, user);
    if (level &&
        ((level->block == op->block && level->note > op->note) || branches_to(z, op->block, level->block, home)))
      return true;
    if (op->block->region == home->region || irc_has_trait(irc_parent(op), IRC_TRAIT_FUNCTION)) return false;
    if (repeats_regions(irc_parent(op)) && is_inside(user, irc_parent(op)) &&
        !irc_is_defined_inside(value, irc_parent(op)))
      return true;
  }
}

static bool is_insertion(const IrcOp *op) {
  return op->id == IRC_OP_TENSOR_INSERT_SLICE || op->id == IRC_OP_TENSOR_PARALLEL_INSERT_SLICE;
}

static bool inserts_at(const IrcOp *insertion, const IrcView *view) {
  return view->slice && view->source->place == irc_view_of(irc_tensor_insert_slice_dest(insertion))->place &&
         irc_slices_are_equal(view->slice, insertion);
}

bool irc_is_in_place(const IrcOp *insertion) {
  return inserts_at(insertion, irc_view_of(irc_tensor_insert_slice_source(insertion))->place);
}

// An insertion does not read the slice that it replaces.
static bool replaces(const IrcUse *use, const IrcView *written) {
  if (!is_insertion(use->user) || irc_use_index(use) != IRC_TENSOR_INSERT_SLICE_DEST) return false;
  for (; written; written = written->place->source)
    if (inserts_at(use->user, written->place)) return true;
  return false;
}

// An op may overwrite an input if it reads each element just before it writes that one.
static bool is_read_in_step(const IrcOp *op, size_t input, size_t output) {
  return op->id == IRC_OP_LINALG_GENERIC && !irc_is_destination(op, input) &&
         irc_view_of(op->operands[input])->value == irc_view_of(op->operands[output])->value &&
         irc_linalg_maps(op).items[input] == irc_linalg_maps(op).items[output] && irc_visits_each_once(op, output);
}

bool irc_only_reads_elements(const IrcOp *op) {
  return op->result_count == 1 && !irc_is_tensor(irc_result(op)->type) && !irc_is_memref(irc_result(op)->type) &&
         !op->region_count && irc_has_trait(op, IRC_TRAIT_PURE | IRC_TRAIT_ON_TENSORS);
}

static bool is_needed_later(IrcBufferizer *z, const IrcValue *value, const IrcOp *op, size_t operand, bool may_free) {
  IRC_FOR_USES(use, value) {
    size_t index = irc_use_index(use);
    if (!needs_contents(use) || (use->user != op && replaces(use, irc_view_of(op->operands[operand])))) continue;
    if (!may_free && irc_defined_by(value, IRC_OP_TENSOR_EMPTY) && irc_only_reads_elements(use->user)) continue;
    if (use->user == op && index != operand && !is_read_in_step(op, index, operand)) return true;
    if (may_follow(z, use->user, op, value)) return true;
  }
  return false;
}

IrcValues irc_needed_later(IrcBufferizer *z, const IrcOp *op, size_t operand, bool may_free, size_t most) {
  IrcBuffer *buffer = irc_view_of(op->operands[operand])->buffer;
  IrcValues needed = {0};
  for (size_t i = buffer->readable.count; i-- && needed.count < most;) {
    IrcValue *value = buffer->readable.items[i].value;
    if (is_dead_at(buffer->readable.items[i], op)) {
      buffer->readable.items[i] = IRC_LAST(buffer->readable);
      buffer->readable.count--;
    } else if (is_needed_later(z, value, op, operand, may_free)) {
      IRC_PUSH(&z->ctx->scratch, &needed, value);
    }
  }
  return needed;
}

typedef struct {
  IrcBufferizer *z;
  const IrcBuffer *buffer;
} Freeing;

static void free_before(const Freeing *f, IrcBlock *block, IrcOp *before) {
  IrcBuilder b = {f->z->ctx, block, before, irc_value_loc(f->buffer->root), NULL};
  irc_bufferization_dealloc_tensor(&b, f->buffer->root);
}

static void free_in_region(const Freeing *f, IrcRegion *region, IrcOps users);

// The buffer is live on entry to the block, or defined in it, and not live after it. `users` are all inside it.
static void free_in_block(const Freeing *f, IrcBlock *block, IrcOps users) {
  const IrcValue *root = f->buffer->root;
  IrcOp *last = irc_value_block(root) == block ? irc_defining_op(root) : NULL;
  for (size_t i = 0; i < users.count; i++) {
    IrcOp *level = ancestor_in(block->region, users.items[i]);
    if (!last || level->note > last->note) last = level;
  }
  bool is_taken_inside = false;
  for (size_t i = 0; last && i < f->buffer->takers.count; i++) {
    if (f->buffer->takers.items[i] == last) return;
    is_taken_inside = is_taken_inside || is_inside(f->buffer->takers.items[i], last);
  }
  if (!is_taken_inside) free_before(f, block, !last ? block->first : last->next ? last->next : last);
  for (size_t i = 0; is_taken_inside && i < last->region_count; i++) free_in_region(f, last->regions[i], users);
}

static void free_in_region(const Freeing *f, IrcRegion *region, IrcOps users) {
  IrcContext *ctx = f->z->ctx;
  if (!region->first) {
    IrcBuilder b = irc_begin_block(&(IrcBuilder){.ctx = ctx, .loc = region->op->loc}, region, IRC_NO_TYPES);
    irc_scf_yield(&b, IRC_NO_VALUES);
  }
  IrcBlock *home = irc_value_block(f->buffer->root);
  if (home->region != region) home = region->first;
  BlockSet live = {.members = {.arena = &ctx->scratch}};
  IrcTable users_by_block = {.arena = &ctx->scratch};
  add_block(&live, home);
  for (size_t i = 0; i < users.count; i++) {
    const IrcOp *level = ancestor_in(region, users.items[i]);
    if (!level) continue;
    IrcOps *list = irc_map_get(&users_by_block, level->block);
    if (!list) irc_map_put(&users_by_block, level->block, list = IRC_NEW(&ctx->scratch, IrcOps));
    IRC_PUSH(&ctx->scratch, list, users.items[i]);
    add_block(&live, level->block);
  }
  if (live.list.count > 1) add_predecessors(f->z, &live, home);
  for (size_t i = 0; i < live.list.count; i++) {
    IrcBlock *block = live.list.items[i];
    const IrcOps *list = irc_map_get(&users_by_block, block);
    if (!has_successor_in(&live, block, home)) {
      free_in_block(f, block, list ? *list : (IrcOps){0});
      continue;
    }
    for (size_t j = 0; j < block->last->successor_count; j++) {
      IrcBlock *edge = block->last->successors[j];
      if (!irc_map_get(&live.members, edge)) free_before(f, edge, edge->first);
    }
  }
}

void irc_free_buffers(IrcBufferizer *z, IrcOp *function) {
  irc_number_ops(function);
  for (size_t i = 0; i < z->buffers.count; i++) {
    const IrcBuffer *buffer = z->buffers.items[i];
    if (!buffer->is_owned) continue;
    IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
    IrcOps users = {0};
    for (size_t j = 0; j < buffer->residents.count; j++) {
      IRC_FOR_USES(use, buffer->residents.items[j]) {
        if (needs_contents(use)) IRC_PUSH(&z->ctx->scratch, &users, use->user);
      }
    }
    free_in_region(&(Freeing){z, buffer}, irc_value_block(buffer->root)->region, users);
    irc_arena_release(&z->ctx->scratch, mark);
  }
}
