#include "compiler/lower/bufferize/order.h"

#include "compiler/ir/cfg.h"

void irc_number_ops(IrcOp *function) {
  uint32_t position = 0;
  IRC_WALK(op, function) op->note = ++position;
}

IrcOp *irc_ancestor_in(const IrcRegion *region, IrcOp *op) {
  while (op->block->region != region && !irc_has_trait(op, IRC_TRAIT_FUNCTION)) op = irc_parent(op);
  return op->block->region == region ? op : NULL;
}

bool irc_is_nested_in(IrcOp *inner, const IrcOp *op) {
  return inner != op && irc_ancestor_in(op->block->region, inner) == op;
}

bool irc_is_at_or_after(IrcOp *user, const IrcOp *op) {
  const IrcOp *ancestor = irc_ancestor_in(op->block->region, user);
  return ancestor == op || (ancestor && ancestor->block == op->block && ancestor->note > op->note);
}

static const IrcCfg *cfg_of(IrcBufferizer *z, const IrcRegion *region) {
  IrcCfg *cfg = irc_map_get(&z->cfgs, region);
  if (cfg) return cfg;

  cfg = IRC_NEW(z->arena, IrcCfg);
  *cfg = irc_cfg(z->arena, region);
  irc_map_put(&z->cfgs, region, cfg);
  return cfg;
}

void irc_add_to_set(IrcBlockSet *set, IrcBlock *block) {
  if (irc_map_get(&set->members, block)) return;
  irc_map_put(&set->members, block, block);
  IRC_PUSH(set->members.arena, &set->list, block);
}

// The set is its own worklist.
void irc_add_predecessors(IrcBufferizer *z, IrcBlockSet *set, const IrcBlock *def_block) {
  for (size_t i = 0; i < set->list.count; i++) {
    const IrcBlock *block = set->list.items[i];
    const IrcCfg *cfg = cfg_of(z, block->region);
    for (size_t j = 0; block != def_block && j < cfg->nodes[block->index].incoming.count; j++)
      irc_add_to_set(set, cfg->nodes[block->index].incoming.items[j].branch->block);
  }
}

bool irc_has_successor_in(const IrcBlockSet *set, const IrcBlock *block, const IrcBlock *def_block) {
  for (size_t i = 0; i < block->last->successor_count; i++)
    if (block->last->successors[i] != def_block && irc_map_get(&set->members, block->last->successors[i])) return true;
  return false;
}

bool irc_branches_to(IrcBufferizer *z, const IrcBlock *from, IrcBlock *to, const IrcBlock *def_block) {
  if (to == def_block || !from->last->successor_count) return false;

  IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
  IrcBlockSet reaching = {.members = {.arena = &z->ctx->scratch}};
  irc_add_to_set(&reaching, to);
  irc_add_predecessors(z, &reaching, def_block);
  bool reaches = irc_has_successor_in(&reaching, from, def_block);
  irc_arena_release(&z->ctx->scratch, mark);
  return reaches;
}
