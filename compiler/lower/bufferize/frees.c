// Frees each owned buffer after its last use, on every path on which nothing takes it.
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/bufferize/order.h"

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
    IrcOp *level = irc_holder_in(block->region, users.items[i]);
    if (!last || level->note > last->note) last = level;
  }
  bool is_taken_inside = false;
  for (size_t i = 0; last && i < f->buffer->takers.count; i++) {
    if (f->buffer->takers.items[i] == last) return;
    is_taken_inside = is_taken_inside || irc_is_nested_in(f->buffer->takers.items[i], last);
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
  IrcBlockSet live = {.members = {.arena = &ctx->scratch}};
  IrcTable users_by_block = {.arena = &ctx->scratch};
  irc_add_to_set(&live, home);
  for (size_t i = 0; i < users.count; i++) {
    const IrcOp *level = irc_holder_in(region, users.items[i]);
    if (!level) continue;
    IrcOps *list = irc_map_get(&users_by_block, level->block);
    if (!list) irc_map_put(&users_by_block, level->block, list = IRC_NEW(&ctx->scratch, IrcOps));
    IRC_PUSH(&ctx->scratch, list, users.items[i]);
    irc_add_to_set(&live, level->block);
  }
  if (live.list.count > 1) irc_add_predecessors(f->z, &live, home);
  for (size_t i = 0; i < live.list.count; i++) {
    IrcBlock *block = live.list.items[i];
    const IrcOps *list = irc_map_get(&users_by_block, block);
    if (!irc_has_successor_in(&live, block, home)) {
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
        if (irc_needs_contents(use->user)) IRC_PUSH(&z->ctx->scratch, &users, use->user);
      }
    }
    free_in_region(&(Freeing){z, buffer}, irc_value_block(buffer->root)->region, users);
    irc_arena_release(&z->ctx->scratch, mark);
  }
}
