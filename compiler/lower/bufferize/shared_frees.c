// Where many exits each free many buffers, they share the code that does, as a chain of `goto cleanup` does in C.
// Each buffer is freed in one new block for each place that its exits lead to. Those with the most exits come first,
// and so stand last in the chain; if the sets of exits are nested, as with early returns, every free is written once.
#include <stdlib.h>

#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/cfg.h"
#include "compiler/lower/bufferize/bufferize.h"

// The last block that only this edge leads to.
static IrcBlock *tail_of(const IrcCfg *cfg, IrcBlock *edge) {
  while (edge->last->id == IRC_OP_CF_BR && cfg->nodes[edge->last->successors[0]->index].incoming.count == 1)
    edge = edge->last->successors[0];
  return edge;
}

// Turns every edge into its tail, before any branch is changed.
static void find_tails(IrcContext *ctx, IrcSharedFrees frees) {
  IrcTable cfgs = {.arena = &ctx->scratch}, tails = {.arena = &ctx->scratch};
  for (size_t i = 0; i < frees.count; i++) {
    IrcBlocks edges = frees.items[i]->edges;
    const IrcRegion *region = edges.items[0]->region;
    IrcCfg *cfg = irc_map_get(&cfgs, region);
    if (!cfg) {
      irc_map_put(&cfgs, region, cfg = IRC_NEW(&ctx->scratch, IrcCfg));
      *cfg = irc_cfg(&ctx->scratch, region);
    }

    for (size_t j = 0; j < edges.count; j++) {
      IrcBlock *tail = irc_map_get(&tails, edges.items[j]);
      if (!tail) irc_map_put(&tails, edges.items[j], tail = tail_of(cfg, edges.items[j]));
      edges.items[j] = tail;
    }
  }
}

// Tails with the same destination differ only in their terminators' operands.
static const void *destination_of(const IrcBlock *tail) {
  if (tail->last->id == IRC_OP_CF_BR) return tail->last->successors[0];
  return irc_has_trait(tail->last, IRC_TRAIT_RETURNS) ? (const void *)tail->region : tail->last;
}

// Puts a block between the tails and their destination.
static IrcBlock *join(IrcContext *ctx, IrcBlocks tails) {
  IrcOp *model = tails.items[0]->last;
  IrcBlock *joint = irc_block_new(ctx, model->block->region, irc_types_of(ctx, irc_operands(model)));
  IrcBuilder b = {ctx, joint, NULL, model->loc, NULL};
  IrcOp *terminator = irc_clone_op(&b, model, &(IrcTable){.arena = &ctx->scratch});
  for (size_t i = 0; i < joint->arguments.count; i++) irc_set_operand(terminator, i, joint->arguments.items[i]);

  for (size_t i = 0; i < tails.count; i++) {
    IrcOp *old = tails.items[i]->last;
    if (old->id == IRC_OP_CF_BR) {
      old->successors[0] = joint;
    } else {
      b = irc_builder_before(ctx, old);
      irc_cf_br(&b, joint, irc_operands(old));
      irc_op_erase(old);
    }
  }
  return joint;
}

static void place_frees(IrcContext *ctx, const IrcSharedFree *shared) {
  IrcTable by_destination = {.arena = &ctx->scratch};
  IRC_LIST(IrcBlocks *) groups = {0};
  for (size_t i = 0; i < shared->edges.count; i++) {
    IrcBlock *tail = shared->edges.items[i];
    IrcBlocks *group = irc_map_get(&by_destination, destination_of(tail));
    if (!group) {
      irc_map_put(&by_destination, destination_of(tail), group = IRC_NEW(&ctx->scratch, IrcBlocks));
      IRC_PUSH(&ctx->scratch, &groups, group);
    }
    IRC_PUSH(&ctx->scratch, group, tail);
  }

  for (size_t i = 0; i < groups.count; i++) {
    IrcBlock *block = groups.items[i]->count > 1 ? join(ctx, *groups.items[i]) : groups.items[i]->items[0];
    IrcBuilder b = {ctx, block, block->last, shared->op->loc, NULL};
    irc_memref_dealloc(&b, irc_memref_dealloc_memref(shared->op));
  }
  irc_op_erase(shared->op);
}

static int compare_exits(const void *left, const void *right) {
  const IrcSharedFree *a = *(IrcSharedFree *const *)left, *b = *(IrcSharedFree *const *)right;
  if (a->edges.count != b->edges.count) return a->edges.count > b->edges.count ? -1 : 1;
  return (a->position > b->position) - (a->position < b->position);
}

void irc_share_frees(IrcContext *ctx, IrcSharedFrees frees) {
  if (!frees.count) return;
  find_tails(ctx, frees);
  qsort((void *)frees.items, frees.count, sizeof *frees.items, compare_exits);
  for (size_t i = 0; i < frees.count; i++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    place_frees(ctx, frees.items[i]);
    irc_arena_release(&ctx->scratch, mark);
  }
}
