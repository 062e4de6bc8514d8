// Frees each owned buffer after its last use, on every path on which nothing consumes it.
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/bufferize/order.h"

// With more, its frees are shared with those of other buffers.
enum { MOST_UNSHARED_EDGES = 8 };

typedef struct {
  IrcBufferizer *z;
  const IrcBuffer *buffer;
} Freeing;

static IrcOp *free_before(const Freeing *f, IrcBlock *block, IrcOp *before) {
  IrcBuilder b = {f->z->ctx, block, before, irc_value_loc(f->buffer->root), NULL};
  return irc_bufferization_dealloc_tensor(&b, f->buffer->root);
}

static void free_on_edges(const Freeing *f, IrcBlocks edges) {
  IrcBufferizer *z = f->z;
  if (edges.count <= MOST_UNSHARED_EDGES) {
    for (size_t i = 0; i < edges.count; i++) free_before(f, edges.items[i], edges.items[i]->first);
    return;
  }

  IrcSharedFree *shared = IRC_NEW(z->arena, IrcSharedFree);
  *shared = (IrcSharedFree){free_before(f, edges.items[0], edges.items[0]->first), .position = z->shared_frees.count};
  IRC_PUSH_ALL(z->arena, &shared->edges, edges);
  IRC_PUSH(z->arena, &z->shared_frees, shared);
  irc_map_put(&z->shared_frees_by_op, shared->op, shared);
}

static void free_in_region(const Freeing *f, IrcRegion *region, IrcOps users);

// The last op of the block that uses the buffer or defines it, or null.
static IrcOp *last_user_in(const Freeing *f, const IrcBlock *block, IrcOps users) {
  const IrcValue *root = f->buffer->root;
  IrcOp *last = irc_value_block(root) == block ? irc_defining_op(root) : NULL;
  for (size_t i = 0; i < users.count; i++) {
    IrcOp *ancestor = irc_ancestor_in(block->region, users.items[i]);
    if (!last || ancestor->note > last->note) last = ancestor;
  }
  return last;
}

// The buffer is live on entry to the block, or defined in it, and not live after it. `users` are all inside it.
static void free_in_block(const Freeing *f, IrcBlock *block, IrcOps users) {
  IrcOp *last = last_user_in(f, block, users);
  if (!last) {
    free_before(f, block, block->first);
    return;
  }

  bool is_consumed_inside = false;
  for (size_t i = 0; i < f->buffer->consumers.count; i++) {
    if (f->buffer->consumers.items[i] == last) return;
    is_consumed_inside = is_consumed_inside || irc_is_nested_in(f->buffer->consumers.items[i], last);
  }

  // If one region of a conditional consumes it, each of the others must free it.
  if (!is_consumed_inside) free_before(f, block, last->next ? last->next : last);
  for (size_t i = 0; is_consumed_inside && i < last->region_count; i++) free_in_region(f, last->regions[i], users);
}

static void free_in_region(const Freeing *f, IrcRegion *region, IrcOps users) {
  IrcContext *ctx = f->z->ctx;

  // An scf.if with no `else` needs one to hold the free.
  if (!region->first) {
    IrcBuilder b = irc_begin_block(&(IrcBuilder){.ctx = ctx, .loc = region->op->loc}, region, IRC_NO_TYPES);
    irc_scf_yield(&b, IRC_NO_VALUES);
  }

  // The buffer is live in the blocks on a path from its definition to a use.
  IrcBlock *def_block = irc_value_block(f->buffer->root);
  if (def_block->region != region) def_block = region->first;
  IrcBlockSet live = {.members = {.arena = &ctx->scratch}};
  IrcTable users_by_block = {.arena = &ctx->scratch};
  irc_add_to_set(&live, def_block);
  for (size_t i = 0; i < users.count; i++) {
    const IrcOp *ancestor = irc_ancestor_in(region, users.items[i]);
    if (!ancestor) continue;
    IrcOps *list = irc_map_get(&users_by_block, ancestor->block);
    if (!list) irc_map_put(&users_by_block, ancestor->block, list = IRC_NEW(&ctx->scratch, IrcOps));
    IRC_PUSH(&ctx->scratch, list, users.items[i]);
    irc_add_to_set(&live, ancestor->block);
  }
  if (live.list.count > 1) irc_add_predecessors(f->z, &live, def_block);

  // It dies in a live block with no live successor, or on an edge to a dead block. Such an edge has a block to itself,
  // since irc_prepare_tensors() split it.
  IrcBlocks edges = {0};
  for (size_t i = 0; i < live.list.count; i++) {
    IrcBlock *block = live.list.items[i];
    const IrcOps *list = irc_map_get(&users_by_block, block);
    if (!irc_has_successor_in(&live, block, def_block)) {
      free_in_block(f, block, list ? *list : (IrcOps){0});
      continue;
    }
    for (size_t j = 0; j < block->last->successor_count; j++) {
      IrcBlock *edge = block->last->successors[j];
      if (!irc_map_get(&live.members, edge)) IRC_PUSH(&ctx->scratch, &edges, edge);
    }
  }
  free_on_edges(f, edges);
}

static IrcOps users_of(IrcContext *ctx, const IrcBuffer *buffer) {
  IrcOps users = {0};
  for (size_t i = 0; i < buffer->values.count; i++) {
    IRC_FOR_USES(use, buffer->values.items[i]) {
      if (irc_needs_contents(use->user)) IRC_PUSH(&ctx->scratch, &users, use->user);
    }
  }
  return users;
}

void irc_free_buffers(IrcBufferizer *z, IrcOp *function) {
  irc_number_ops(function);
  for (size_t i = 0; i < z->buffers.count; i++) {
    const IrcBuffer *buffer = z->buffers.items[i];
    if (!buffer->is_owned) continue;

    IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
    free_in_region(&(Freeing){z, buffer}, irc_value_block(buffer->root)->region, users_of(z->ctx, buffer));
    irc_arena_release(&z->ctx->scratch, mark);
  }
}
