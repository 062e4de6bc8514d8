#include "compiler/ir/cfg.h"

static size_t successor_count(const IrcBlock *block) { return block->last ? block->last->successor_count : 0; }

static IrcBlocks postorder(IrcArena *arena, const IrcRegion *region) {
  IrcBlocks order = {0};
  IRC_LIST(IrcEdge) path = {0};  // `successor` counts down, so that first successors come first in reverse.
  IRC_FOR_BLOCKS(block, region) block->index = IRC_UNREACHABLE;
  for (IrcBlock *block = region->first; block || path.count;) {
    if (block && block->index == IRC_UNREACHABLE) {
      block->index = 0;
      if (successor_count(block)) IRC_PUSH(arena, &path, (IrcEdge){block->last, successor_count(block)});
      else IRC_PUSH(arena, &order, block);
    }
    block = NULL;
    if (!path.count) break;
    IrcEdge *top = &IRC_LAST(path);
    if (top->successor) block = top->branch->successors[--top->successor];
    else IRC_PUSH(arena, &order, IRC_POP(&path).branch->block);
  }
  return order;
}

static IrcCfgNode *source_of(const IrcCfg *cfg, IrcEdge edge) { return &cfg->nodes[edge.branch->block->index]; }

// Nodes are in reverse postorder, so a dominator has the lower address.
static IrcCfgNode *common_dominator(IrcCfgNode *a, IrcCfgNode *b) {
  while (a != b) {
    if (a > b) a = a->dominator;
    else b = b->dominator;
  }
  return a;
}

// The iterative algorithm of Cooper, Harvey and Kennedy. Taking the latest predecessor first keeps the walks
// short when a long chain of blocks all branch to one exit.
static void find_dominators(const IrcCfg *cfg) {
  for (bool changed = true; changed;) {
    changed = false;
    for (IrcCfgNode *node = cfg->nodes + 1; node < cfg->nodes + cfg->count; node++) {
      IrcCfgNode *dominator = NULL;
      for (size_t i = node->incoming.count; i--;) {
        IrcCfgNode *source = source_of(cfg, node->incoming.items[i]);
        if (source == cfg->nodes || source->dominator)
          dominator = dominator ? common_dominator(dominator, source) : source;
      }
      changed = changed || dominator != node->dominator;
      node->dominator = dominator;
    }
  }
}

static void number_tree(IrcArena *arena, const IrcCfg *cfg) {
  size_t *sizes = IRC_NEW_ARRAY(arena, size_t, cfg->count);
  for (size_t i = cfg->count; i--;) {
    sizes[i]++;
    if (i) sizes[cfg->nodes[i].dominator - cfg->nodes] += sizes[i];
  }
  // `leave` grows as each child takes its range.
  for (size_t i = 0; i < cfg->count; i++) {
    IrcCfgNode *node = &cfg->nodes[i];
    node->enter = i ? node->dominator->leave : 0;
    node->leave = node->enter + 1;
    if (i) node->dominator->leave += sizes[i];
    cfg->by_dominance[node->enter] = node;
  }
}

IrcCfg irc_cfg(IrcArena *arena, const IrcRegion *region) {
  IrcBlocks order = postorder(arena, region);
  IrcCfg cfg = {IRC_NEW_ARRAY(arena, IrcCfgNode, order.count), order.count,
                IRC_NEW_ARRAY(arena, IrcCfgNode *, order.count)};
  for (size_t i = 0; i < cfg.count; i++) {
    cfg.nodes[i].block = order.items[cfg.count - 1 - i];
    cfg.nodes[i].block->index = (uint32_t)i;
  }
  for (size_t i = 0; i < cfg.count; i++) {
    IrcOp *branch = cfg.nodes[i].block->last;
    for (size_t j = 0; j < successor_count(cfg.nodes[i].block); j++)
      IRC_PUSH(arena, &cfg.nodes[branch->successors[j]->index].incoming, (IrcEdge){branch, j});
  }
  find_dominators(&cfg);
  number_tree(arena, &cfg);
  return cfg;
}

// Kosaraju's algorithm: walking edges backwards, in reverse postorder, visits one component at a time.
void irc_cfg_find_cycles(IrcArena *arena, const IrcCfg *cfg) {
  IrcCfgNode **component = IRC_NEW_ARRAY(arena, IrcCfgNode *, cfg->count);
  IRC_LIST(IrcCfgNode *) pending = {0};
  for (size_t root = 0; root < cfg->count; root++) {
    if (component[root]) continue;
    component[root] = &cfg->nodes[root];
    IRC_PUSH(arena, &pending, component[root]);
    while (pending.count) {
      const IrcCfgNode *node = IRC_POP(&pending);
      for (size_t i = 0; i < node->incoming.count; i++) {
        IrcCfgNode *source = source_of(cfg, node->incoming.items[i]), **mark = &component[source - cfg->nodes];
        if (!*mark) IRC_PUSH(arena, &pending, source);
        if (!*mark) *mark = component[root];
        if (*mark == component[root]) source->is_on_cycle = true;
      }
    }
  }
}

bool irc_erase_unreachable_blocks(const IrcRegion *region) {
  bool found = false;
  IRC_FOR_BLOCKS(block, region) {
    if (block->index != IRC_UNREACHABLE) continue;
    irc_block_erase(block);
    found = true;
  }
  return found;
}
