// Follows the buffers of an entry: which may reach the same value, and from when until when each is needed.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/rewrite/pass.h"

// The `note` of a buffer that may be in the workspace, and of its views.
typedef struct Holder Holder;
struct Holder {
  IrcValue *value;
  uint32_t born;  // The first position at which it can be used.
  IrcLifetime needed;
  bool is_freed_nearby;  // In the block that made it.
  Holder *leader;        // Holders are joined into pools. What follows is that of the leader.
  bool has_strangers;
  bool is_lent;  // The host may keep its address until it is freed.
  const IrcOp *leak;
  IRC_LIST(Holder *) members;
  IrcPool *pool;
};

typedef struct {
  IrcCfg cfg;
  uint32_t end_of_cycles;
} Blocks;

typedef struct {
  const IrcCallGraph *graph;
  IrcArena *arena;
  IrcOps ops;               // By position, which is their `note`. Blocks are in reverse postorder.
  IRC_LIST(uint32_t) ends;  // For each, the position of the last op inside it.
  IrcTable blocks;          // By region, if it has several.
  IRC_LIST(Holder *) holders;
} Finder;

static bool is_buffer(const IrcValue *value) { return irc_is_memref(value->type) || irc_is_low_ptr(value->type); }
static Holder *holder_of(const IrcValue *value) { return is_buffer(value) ? value->note : NULL; }
static uint32_t end_of(const Finder *f, const IrcOp *op) { return f->ends.items[op->note]; }

static Holder *leader_of(Holder *holder) {
  while (holder->leader != holder) holder = holder->leader = holder->leader->leader;
  return holder;
}

IrcPool *irc_pool_of(const IrcValue *buffer) { return holder_of(buffer) ? leader_of(holder_of(buffer))->pool : NULL; }

static void number_op(Finder *f, IrcOp *op);

static void number_region(Finder *f, const IrcRegion *region) {
  if (irc_has_one_block(region))
    IRC_FOR_OPS(op, region->first) number_op(f, op);
  if (region->first == region->last) return;
  Blocks *blocks = IRC_NEW(f->arena, Blocks);
  blocks->cfg = irc_cfg(f->arena, region);
  irc_cfg_find_cycles(f->arena, &blocks->cfg);
  irc_map_put(&f->blocks, region, blocks);
  for (size_t i = 0; i < blocks->cfg.count; i++) {
    IRC_FOR_OPS(op, blocks->cfg.nodes[i].block) number_op(f, op);
    if (blocks->cfg.nodes[i].is_on_cycle) blocks->end_of_cycles = (uint32_t)f->ops.count - 1;
  }
}

static void number_op(Finder *f, IrcOp *op) {
  op->note = (uint32_t)f->ops.count;
  IRC_PUSH(f->arena, &f->ops, op);
  IRC_PUSH(f->arena, &f->ends, 0);
  for (size_t i = 0; i < op->region_count; i++) number_region(f, op->regions[i]);
  f->ends.items[op->note] = (uint32_t)f->ops.count - 1;
}

static Holder *add_holder(Finder *f, IrcValue *value, uint32_t born) {
  Holder *holder = value->note = IRC_NEW(f->arena, Holder);
  *holder = (Holder){.value = value, .born = born, .needed = {UINT32_MAX, 0}, .leader = holder};
  IRC_PUSH(f->arena, &f->holders, holder);
  return holder;
}

// `source` is null for memory from elsewhere.
static void join(Holder *target, Holder *source) {
  Holder *leader = leader_of(target), *other = source ? leader_of(source) : leader;
  leader->has_strangers = leader->has_strangers || other->has_strangers || !source;
  leader->is_lent = leader->is_lent || other->is_lent;
  if (!leader->leak) leader->leak = other->leak;
  other->leader = leader;
}

static void widen(IrcLifetime *lifetime, uint32_t first, uint32_t last) {
  if (first < lifetime->first) lifetime->first = first;
  if (last > lifetime->last) lifetime->last = last;
}

// A use in a loop that the buffer is outside of needs it for every trip.
static void need_at(const Finder *f, Holder *holder, const IrcOp *user) {
  const IrcBlock *home = irc_value_block(holder->value);
  uint32_t first = user->note, last = irc_has_trait(user, IRC_TRAIT_LOOP) ? user->note : end_of(f, user);
  while (user->block->region != home->region) {
    user = irc_parent(user);
    first = user->note;
    if (irc_has_trait(user, IRC_TRAIT_LOOP)) last = end_of(f, user);
    for (size_t i = 0; i < user->region_count; i++)
      if (irc_map_get(&f->blocks, user->regions[i])) last = end_of(f, user);
  }
  if (user->block != home) {
    first = home->last->note;
    last = (uint32_t)irc_max(last, ((const Blocks *)irc_map_get(&f->blocks, home->region))->end_of_cycles);
  }
  widen(&holder->needed, first, last);
}

// As the addresses in a test for overlap are.
static bool is_only_compared(const IrcValue *number, unsigned depth) {
  IRC_FOR_USES(use, number) {
    const IrcOp *user = use->user;
    bool is_offset = user->id == IRC_OP_ARITH_ADDI || user->id == IRC_OP_ARITH_ANDI || user->id == IRC_OP_ARITH_REMUI;
    if (user->id != IRC_OP_ARITH_CMPI && !(is_offset && depth && is_only_compared(irc_result(user), depth - 1)))
      return false;
  }
  return true;
}

static bool has_buffer_result(const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (is_buffer(op->results[i])) return true;
  return false;
}

static bool leaks(const IrcOp *op, size_t operand) {
  if (irc_accesses_operand(op, operand) || irc_segment_is_source(op, irc_segment_of(op, operand))) return false;
  if (irc_has_trait(op, IRC_TRAIT_INSPECTS | IRC_TRAIT_RETURNS) || irc_own_effects(op) == IRC_ANYTHING) return false;
  if (!irc_has_trait(op, IRC_TRAIT_PURE)) return !irc_has_trait(op, IRC_TRAIT_VIEW);
  if (has_buffer_result(op)) return false;
  return op->result_count != 1 || !is_only_compared(irc_result(op), 4);
}

bool irc_leaks_argument(const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!is_buffer(op->operands[i]) || !leaks(op, i)) continue;
    IrcOriginKind origin = irc_origin(op->operands[i]).kind;
    if (origin != IRC_ORIGIN_ALLOCATION && origin != IRC_ORIGIN_GLOBAL) return true;
  }
  return false;
}

// Any buffer that the op gives may be this operand.
static void pass_through(Finder *f, const IrcOp *op, Holder *operand) {
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *result = op->results[i];
    if (!is_buffer(result)) continue;
    join(result->note ? result->note : add_holder(f, result, op->note + 1), operand);
    if (op->id != IRC_OP_ARITH_SELECT || !op->operands[1]->note || !op->operands[2]->note) join(result->note, NULL);
  }
}

static void follow_operand(Finder *f, const IrcOp *op, size_t operand) {
  Holder *holder = holder_of(op->operands[operand]);
  if (!holder || op->id == IRC_OP_MEMREF_DEALLOC || irc_has_trait(op, IRC_TRAIT_INSPECTS)) return;
  if (!operand && irc_has_trait(op, IRC_TRAIT_VIEW)) {
    irc_result(op)->note = holder;
    return;
  }
  const IrcCallNode *callee = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee_node(f->graph, op) : NULL;
  need_at(f, holder, op);
  if (leaks(op, operand) || (callee && callee->flag)) leader_of(holder)->leak = op;
  if (callee ? !irc_entry_block(callee->function) : op->id == IRC_OP_LOW_CALL_INDIRECT)
    leader_of(holder)->is_lent = true;
  if (!irc_accesses_operand(op, operand) && !op->region_count) pass_through(f, op, holder);
}

static void add_carriers(Finder *f, IrcValues values, uint32_t born) {
  for (size_t i = 0; i < values.count; i++)
    if (is_buffer(values.items[i])) widen(&add_holder(f, values.items[i], born)->needed, born, born - 1);
}

static void follow_op(Finder *f, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++) op->results[i]->note = NULL;
  if (irc_needs_workspace(f->graph->ctx, op)) add_holder(f, irc_result(op), op->note + 1);
  for (size_t i = 0; i < op->operand_count; i++) follow_operand(f, op, i);
  if (op->region_count) add_carriers(f, irc_results(op), end_of(f, op) + 1);
  IRC_FOR_INNER_BLOCKS(block, op) {
    for (size_t i = 0; i < block->arguments.count; i++) block->arguments.items[i]->note = NULL;
    if (op->note || block->previous) add_carriers(f, block->arguments, block->first->note);
  }
}

static void follow_channel(const IrcChannel *channel) {
  for (size_t k = 0; k < irc_channel_length(channel); k++) {
    Holder *first = holder_of(irc_target_values(channel->targets.items[0]).items[k]);
    for (size_t i = 1; first && i < channel->targets.count; i++)
      join(first, holder_of(irc_target_values(channel->targets.items[i]).items[k]));
    for (size_t i = 0; first && i < channel->sources.count; i++)
      join(first, holder_of(irc_source_values(channel->sources.items[i]).items[k]));
  }
}

static bool is_allocation(const Finder *f, const Holder *holder) {
  return !holder->value->is_argument && irc_needs_workspace(f->graph->ctx, holder->value->owner.op);
}

static void gather_pools(Finder *f, IrcPools *pools) {
  for (size_t i = 0; i < f->holders.count; i++) {
    Holder *holder = f->holders.items[i], *leader = leader_of(holder);
    IRC_PUSH(f->arena, &leader->members, holder);
    if (!is_allocation(f, holder)) continue;
    if (!leader->pool) IRC_PUSH(f->arena, pools, leader->pool = IRC_NEW(f->arena, IrcPool));
    IRC_PUSH(f->arena, &leader->pool->allocations, (IrcAllocation){.op = holder->value->owner.op});
  }
}

static IrcStatus follow_free(const Finder *f, IrcOp *op) {
  Holder *holder = holder_of(op->operands[0]), *leader = holder ? leader_of(holder) : NULL;
  if (!leader || !leader->pool)
    return irc_error(f->graph->ctx, op->loc, "with --arena, only a buffer that the same call allocated can be freed");
  if (leader->is_lent || leader->leak) need_at(f, holder, op);
  if (op->block == irc_value_block(holder->value)) holder->is_freed_nearby = true;
  irc_op_erase(op);
  return IRC_OK;
}

// Once an address is in memory, only a free, or the end of a scope, says that it is no longer used.
static IrcStatus bound_leak(const Finder *f, Holder *holder, const IrcOp *leak) {
  const IrcOp *op = holder->value->owner.op;
  if (holder->is_freed_nearby) return IRC_OK;
  bool ends_with_block =
      !op->block->previous && !op->block->next && irc_has_trait(irc_parent(op), IRC_TRAIT_ALLOCATION_SCOPE);
  if (irc_has_trait(op, IRC_TRAIT_STACK) && ends_with_block) {
    need_at(f, holder, op->block->last);
    return IRC_OK;
  }
  irc_error(f->graph->ctx, op->loc,
            "with --arena, the lifetime of this buffer cannot be bounded; free it in this block");
  return irc_note(f->graph->ctx, leak->loc, "its address may be kept here");
}

static bool is_alive_at(const Finder *f, const Holder *holder, const IrcOp *op) {
  const IrcBlock *home = irc_value_block(holder->value);
  if (op->note < holder->born || op->note > holder->needed.last) return false;
  while (op->block->region != home->region) op = irc_parent(op);
  const Blocks *blocks = irc_map_get(&f->blocks, home->region);
  return !blocks || irc_dominates(&blocks->cfg, home, op->block);
}

static IrcStatus describe_pool(const Finder *f, IrcPool *pool) {
  const Holder *leader = leader_of(holder_of(irc_result(pool->allocations.items[0].op)));
  pool->lifetime = (IrcLifetime){UINT32_MAX, 0};
  pool->has_strangers = leader->has_strangers;
  for (size_t i = 0; i < leader->members.count; i++) {
    Holder *member = leader->members.items[i];
    if (leader->leak && is_allocation(f, member)) IRC_TRY(bound_leak(f, member, leader->leak));
    widen(&pool->lifetime, member->needed.first, member->needed.last);
    for (size_t j = 0; j < pool->allocations.count; j++) {
      IrcAllocation *allocation = &pool->allocations.items[j];
      if (is_alive_at(f, member, allocation->op)) IRC_PUSH(f->arena, &allocation->rivals, member->value);
    }
  }
  if (pool->lifetime.first > pool->lifetime.last) pool->lifetime = (IrcLifetime){0, 0};
  return IRC_OK;
}

IrcStatus irc_find_pools(const IrcCallGraph *graph, IrcArena *arena, IrcOp *entry, IrcPools *pools) {
  Finder f = {.graph = graph, .arena = arena, .blocks = {.arena = arena}};
  IrcChannels channels = {0};
  IrcOps parents = irc_region_ops(arena, entry);
  for (size_t i = 0; i < parents.count; i++) irc_collect_channels(arena, parents.items[i], &channels);
  number_op(&f, entry);
  for (size_t i = 0; i < f.ops.count; i++) follow_op(&f, f.ops.items[i]);
  for (size_t i = 0; i < channels.count; i++) follow_channel(&channels.items[i]);
  gather_pools(&f, pools);
  for (size_t i = 0; i < f.ops.count; i++)
    if (f.ops.items[i]->id == IRC_OP_MEMREF_DEALLOC) IRC_TRY(follow_free(&f, f.ops.items[i]));
  for (size_t i = 0; i < pools->count; i++) IRC_TRY(describe_pool(&f, pools->items[i]));
  return IRC_OK;
}
