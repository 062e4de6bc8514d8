// Follows the buffers of an entry: which may reach the same value, and from when until when each is live.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/rewrite/pass.h"

// The `note` of a buffer that may be in the workspace, and of its views. Nodes are joined into pools by union-find.
typedef struct Node Node;
struct Node {
  IrcValue *value;
  uint32_t defined_at;  // The first position at which it can be used.
  IrcLifetime live;
  bool is_freed_in_block;  // In the block that made it.
  Node *root;              // Or a node nearer to it.

  // These hold for the whole set, and are valid only in its root.
  bool has_foreign_memory;
  bool is_seen_by_host;  // The host may keep its address until it is freed.
  const IrcOp *escape;   // An op that may keep its address.
  IRC_LIST(Node *) members;
  IrcPool *pool;  // Null if no member is an allocation.
};

static const IrcLifetime NEVER_LIVE = {UINT32_MAX, 0};

// A region with several blocks.
typedef struct {
  IrcCfg cfg;
  uint32_t end_of_cycles;  // The last position in a block that is on a cycle.
} Blocks;

typedef struct {
  const IrcCallGraph *graph;
  IrcArena *arena;
  IrcOps ops;               // By position, which is their `note`. Blocks are in reverse postorder.
  IRC_LIST(uint32_t) ends;  // For each, the position of the last op inside it.
  IrcTable blocks;          // By region, if it has several.
  IRC_LIST(Node *) nodes;

  // A function on the heap shares its buffers with code that may free them.
  bool is_on_heap;
  const IrcTable *borrowed;
  IrcTable scoped;  // From an allocation to the free of it in the same block. Nothing more need be known of those.
} Finder;

static Node *node_of(const IrcValue *value) { return irc_is_buffer(value) ? value->note : NULL; }
static uint32_t end_of(const Finder *f, const IrcOp *op) { return f->ends.items[op->note]; }

static Node *root_of(Node *node) {
  while (node->root != node) node = node->root = node->root->root;
  return node;
}

IrcPool *irc_pool_of(const IrcValue *buffer) { return node_of(buffer) ? root_of(node_of(buffer))->pool : NULL; }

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

static Node *add_node(Finder *f, IrcValue *value, uint32_t defined_at) {
  Node *node = value->note = IRC_NEW(f->arena, Node);
  *node = (Node){.value = value, .defined_at = defined_at, .live = NEVER_LIVE, .root = node};
  IRC_PUSH(f->arena, &f->nodes, node);
  return node;
}

// For a value that may be memory which has no node, such as an argument or a global.
static void mark_foreign(Node *node) { root_of(node)->has_foreign_memory = true; }

static void unite(Node *target, Node *source) {
  Node *root = root_of(target), *other = root_of(source);
  root->has_foreign_memory = root->has_foreign_memory || other->has_foreign_memory;
  root->is_seen_by_host = root->is_seen_by_host || other->is_seen_by_host;
  if (!root->escape) root->escape = other->escape;
  other->root = root;
}

// Records that `target` may be the same memory as `value`.
static void may_be(Node *target, const IrcValue *value) {
  if (node_of(value)) unite(target, node_of(value));
  else mark_foreign(target);
}

static void widen(IrcLifetime *lifetime, uint32_t first, uint32_t last) {
  if (first < lifetime->first) lifetime->first = first;
  if (last > lifetime->last) lifetime->last = last;
}

// A use in a loop that the buffer is outside of needs it for every trip.
static void extend_to_use(const Finder *f, Node *node, const IrcOp *user) {
  const IrcBlock *def_block = irc_value_block(node->value);

  // A loop needs its own operands only as it starts, since it carries them on as other values.
  uint32_t first = user->note, last = irc_has_trait(user, IRC_TRAIT_LOOP) ? user->note : end_of(f, user);
  while (user->block->region != def_block->region) {
    user = irc_parent(user);
    first = user->note;
    if (irc_has_trait(user, IRC_TRAIT_LOOP)) last = end_of(f, user);
    for (size_t i = 0; i < user->region_count; i++)
      if (irc_map_get(&f->blocks, user->regions[i])) last = end_of(f, user);
  }

  // In another block, it is live from the end of its own, and on any cycle that may lead back to the use.
  if (user->block != def_block) {
    first = def_block->last->note;
    last = (uint32_t)irc_max(last, ((const Blocks *)irc_map_get(&f->blocks, def_block->region))->end_of_cycles);
  }
  widen(&node->live, first, last);
}

// Any buffer that the op gives may be this operand.
static void pass_through(Finder *f, const IrcOp *op, Node *operand) {
  // Only of a select is it known that it gives nothing but its operands.
  bool gives_only_nodes =
      op->id == IRC_OP_ARITH_SELECT && irc_arith_select_true_value(op)->note && irc_arith_select_false_value(op)->note;

  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *result = op->results[i];
    if (!irc_is_buffer(result)) continue;
    Node *node = result->note ? result->note : add_node(f, result, op->note + 1);
    unite(node, operand);
    if (!gives_only_nodes) mark_foreign(node);
  }
}

static void follow_operand(Finder *f, const IrcOp *op, size_t operand) {
  Node *node = node_of(op->operands[operand]);
  if (!node || op->id == IRC_OP_MEMREF_DEALLOC || irc_has_trait(op, IRC_TRAIT_INSPECTS)) return;

  // A view is the same memory, and so shares the node.
  if (!operand && irc_has_trait(op, IRC_TRAIT_VIEW)) {
    irc_result(op)->note = node;
    return;
  }

  const IrcCallNode *callee = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee_node(f->graph, op) : NULL;
  extend_to_use(f, node, op);
  if (f->is_on_heap && irc_call_borrows(f->graph->ctx, f->borrowed, op, operand)) return;

  bool escapes = f->is_on_heap ? irc_may_take_operand(op, operand) : irc_operand_escapes(op, operand);
  if (escapes || (callee && callee->flag)) root_of(node)->escape = op;
  bool may_call_host = callee ? !irc_entry_block(callee->function) : op->id == IRC_OP_LOW_CALL_INDIRECT;
  if (may_call_host) root_of(node)->is_seen_by_host = true;
  if (!irc_accesses_operand(op, operand) && !op->region_count) pass_through(f, op, node);
}

// For block arguments and the results of ops with regions, whose sources follow_channel() joins to them.
static void add_merge_nodes(Finder *f, IrcValues values, uint32_t defined_at) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_buffer(values.items[i]))
      widen(&add_node(f, values.items[i], defined_at)->live, defined_at, defined_at - 1);
}

static bool is_followed(const Finder *f, const IrcOp *op) {
  if (f->is_on_heap) return op->id == IRC_OP_MEMREF_ALLOC && !irc_map_get(&f->scoped, op);
  return irc_needs_workspace(f->graph->ctx, op);
}

static void follow_op(Finder *f, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++) op->results[i]->note = NULL;
  if (is_followed(f, op)) add_node(f, irc_result(op), op->note + 1);
  for (size_t i = 0; i < op->operand_count; i++) follow_operand(f, op, i);

  if (op->region_count) add_merge_nodes(f, irc_results(op), end_of(f, op) + 1);
  IRC_FOR_INNER_BLOCKS(block, op) {
    for (size_t i = 0; i < block->arguments.count; i++) block->arguments.items[i]->note = NULL;
    bool is_entry_block = op->note == 0 && !block->previous;
    if (!is_entry_block) add_merge_nodes(f, block->arguments, block->first->note);
  }
}

static void follow_channel(const IrcChannel *channel) {
  for (size_t k = 0; k < irc_channel_length(channel); k++) {
    Node *first = node_of(irc_target_values(channel->targets.items[0]).items[k]);
    if (!first) continue;

    for (size_t i = 1; i < channel->targets.count; i++)
      may_be(first, irc_target_values(channel->targets.items[i]).items[k]);
    for (size_t i = 0; i < channel->sources.count; i++)
      may_be(first, irc_source_values(channel->sources.items[i]).items[k]);
  }
}

static bool is_allocation(const Finder *f, const Node *node) {
  return !node->value->is_argument && is_followed(f, node->value->owner.op);
}

static void gather_pools(Finder *f, IrcPools *pools) {
  for (size_t i = 0; i < f->nodes.count; i++) {
    Node *node = f->nodes.items[i], *root = root_of(node);
    IRC_PUSH(f->arena, &root->members, node);
    if (!is_allocation(f, node)) continue;

    if (!root->pool) IRC_PUSH(f->arena, pools, root->pool = IRC_NEW(f->arena, IrcPool));
    IRC_PUSH(f->arena, &root->pool->allocations, (IrcAllocation){.op = node->value->owner.op});
  }
}

// A free is erased. It is a use only if there may be other uses that cannot be seen.
static IrcStatus follow_free(const Finder *f, IrcOp *op) {
  Node *node = node_of(irc_memref_dealloc_memref(op)), *root = node ? root_of(node) : NULL;
  if (!root || !root->pool)
    return irc_error(f->graph->ctx, op->loc, "with --arena, only a buffer that the same call allocated can be freed");

  if (root->is_seen_by_host || root->escape) extend_to_use(f, node, op);
  if (op->block == irc_value_block(node->value)) node->is_freed_in_block = true;
  irc_op_erase(op);
  return IRC_OK;
}

// Once an address is in memory, only a free, or the end of a scope, says that it is no longer used.
static IrcStatus bound_escape(const Finder *f, Node *node, const IrcOp *escape) {
  const IrcOp *op = node->value->owner.op;
  if (node->is_freed_in_block) return IRC_OK;

  bool ends_with_block =
      !op->block->previous && !op->block->next && irc_has_trait(irc_parent(op), IRC_TRAIT_ALLOCATION_SCOPE);
  if (irc_has_trait(op, IRC_TRAIT_STACK) && ends_with_block) {
    extend_to_use(f, node, op->block->last);
    return IRC_OK;
  }

  irc_error(f->graph->ctx, op->loc,
            "with --arena, the lifetime of this buffer cannot be bounded; free it in this block");
  return irc_note(f->graph->ctx, escape->loc, "its address may be kept here");
}

static bool is_live_at(const Finder *f, const Node *node, const IrcOp *op) {
  const IrcBlock *def_block = irc_value_block(node->value);
  if (op->note < node->defined_at || op->note > node->live.last) return false;

  // Positions alone do not say that the value exists there: its block must dominate the op's.
  while (op->block->region != def_block->region) op = irc_parent(op);
  const Blocks *blocks = irc_map_get(&f->blocks, def_block->region);
  return !blocks || irc_dominates(&blocks->cfg, def_block, op->block);
}

static IrcStatus describe_pool(const Finder *f, IrcPool *pool) {
  const Node *root = root_of(node_of(irc_result(pool->allocations.items[0].op)));
  pool->lifetime = NEVER_LIVE;
  pool->has_foreign_memory = root->has_foreign_memory;

  for (size_t i = 0; i < root->members.count; i++) {
    Node *member = root->members.items[i];
    if (root->escape && is_allocation(f, member)) IRC_TRY(bound_escape(f, member, root->escape));
    widen(&pool->lifetime, member->live.first, member->live.last);
    for (size_t j = 0; j < pool->allocations.count; j++) {
      IrcAllocation *allocation = &pool->allocations.items[j];
      if (is_live_at(f, member, allocation->op)) IRC_PUSH(f->arena, &allocation->interfering, member->value);
    }
  }

  // Nothing uses it, but it still needs an address.
  if (pool->lifetime.first > pool->lifetime.last) pool->lifetime = (IrcLifetime){0, 0};
  return IRC_OK;
}

static void follow_function(Finder *f, IrcOp *function, IrcPools *pools) {
  IrcChannels channels = {0};
  IrcOps parents = irc_region_ops(f->arena, function);
  for (size_t i = 0; i < parents.count; i++) irc_collect_channels(f->arena, parents.items[i], &channels);

  for (size_t i = 0; i < f->ops.count; i++) follow_op(f, f->ops.items[i]);
  for (size_t i = 0; i < channels.count; i++) follow_channel(&channels.items[i]);
  gather_pools(f, pools);
}

IrcStatus irc_find_pools(const IrcCallGraph *graph, IrcArena *arena, IrcOp *entry, IrcPools *pools) {
  Finder f = {.graph = graph, .arena = arena, .blocks = {.arena = arena}};
  number_op(&f, entry);
  follow_function(&f, entry, pools);

  // What a free means depends on its whole pool, so the frees come after the pools are complete.
  for (size_t i = 0; i < f.ops.count; i++)
    if (f.ops.items[i]->id == IRC_OP_MEMREF_DEALLOC) IRC_TRY(follow_free(&f, f.ops.items[i]));
  for (size_t i = 0; i < pools->count; i++) IRC_TRY(describe_pool(&f, pools->items[i]));
  return IRC_OK;
}

// Wherever its address goes, such a buffer may not be used after its free. So it is a pool by itself.
static void add_if_scoped(Finder *f, IrcOp *free_op, IrcPools *pools) {
  IrcOp *op = irc_defining_op(irc_memref_dealloc_memref(free_op));
  while (op && irc_has_trait(op, IRC_TRAIT_VIEW)) op = irc_defining_op(op->operands[0]);
  if (!op || op->id != IRC_OP_MEMREF_ALLOC || op->block != free_op->block || irc_map_get(&f->scoped, op)) return;

  // A path that ends the program may free it first.
  if (irc_has_other_free(f->graph->ctx, f->borrowed, irc_result(op), free_op)) return;

  IrcPool *pool = IRC_NEW(f->arena, IrcPool);
  pool->lifetime = (IrcLifetime){op->note, free_op->note};
  IRC_PUSH(f->arena, &pool->allocations, (IrcAllocation){.op = op});
  IRC_PUSH(f->arena, &pool->frees, free_op);
  IRC_PUSH(f->arena, pools, pool);
  irc_map_put(&f->scoped, op, free_op);
}

// Records a free or a return of a pool's buffers. Two results in one pool may be the same memory, so they escape.
static void follow_release(const Finder *f, IrcOp *op) {
  bool is_free = op->id == IRC_OP_MEMREF_DEALLOC;
  for (size_t i = 0; (is_free || irc_has_trait(op, IRC_TRAIT_RETURNS)) && i < op->operand_count; i++) {
    Node *node = node_of(op->operands[i]), *root = node ? root_of(node) : NULL;
    if (!root || !root->pool) continue;

    if (is_free) {
      extend_to_use(f, node, op);
      IRC_PUSH(f->arena, &root->pool->frees, op);
    } else {
      if (root->pool->returned) root->escape = op;
      root->pool->returned = op->operands[i];
      root->pool->return_op = op;
    }
  }
}

static bool is_temporary(const IrcPool *pool) {
  enum { MOST_ALLOCATIONS = 256 };  // Each is compared with every value of the pool.
  const Node *root = root_of(node_of(irc_result(pool->allocations.items[0].op)));
  bool is_released = pool->frees.count || pool->returned;
  return is_released && pool->allocations.count <= MOST_ALLOCATIONS && !root->escape && !root->has_foreign_memory;
}

IrcPools irc_find_temporaries(const IrcCallGraph *graph, const IrcTable *borrowed, IrcArena *arena, IrcOp *function) {
  Finder f = {.graph = graph, .arena = arena, .is_on_heap = true, .borrowed = borrowed};
  f.blocks = f.scoped = (IrcTable){.arena = arena};
  IrcPools temporaries = {0}, pools = {0};
  number_op(&f, function);
  for (size_t i = 0; i < f.ops.count; i++)
    if (f.ops.items[i]->id == IRC_OP_MEMREF_DEALLOC) add_if_scoped(&f, f.ops.items[i], &temporaries);

  follow_function(&f, function, &pools);
  for (size_t i = 0; i < f.ops.count; i++) follow_release(&f, f.ops.items[i]);
  for (size_t i = 0; i < pools.count; i++) {
    if (!is_temporary(pools.items[i])) continue;
    (void)describe_pool(&f, pools.items[i]);  // It refuses only a pool that escapes.
    IRC_PUSH(arena, &temporaries, pools.items[i]);
  }
  return temporaries;
}
