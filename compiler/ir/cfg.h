// The control-flow graph of one region, and its dominator tree.
#ifndef IRC_IR_CFG_H
#define IRC_IR_CFG_H

#include "compiler/ir/op.h"

typedef struct {
  IrcOp *branch;
  size_t successor;
} IrcEdge;

typedef struct IrcCfgNode IrcCfgNode;
struct IrcCfgNode {
  IrcBlock *block;
  IRC_LIST(IrcEdge) incoming;  // From reachable blocks only.
  IrcCfgNode *dominator;       // The immediate one; null for the entry.
  size_t enter, leave;         // Its subtree's positions in `by_dominance` are [enter, leave).
  bool is_on_cycle;
};

// A snapshot: it is stale once blocks or branches change.
typedef struct {
  IrcCfgNode *nodes;  // The reachable blocks, in reverse postorder, so that definitions precede their uses.
  size_t count;
  IrcCfgNode **by_dominance;  // The same, in preorder of the dominator tree.
} IrcCfg;

// The `index` of a block that cannot be reached.
#define IRC_UNREACHABLE UINT32_MAX

// Sets each block's `index` to its position in `nodes`.
IrcCfg irc_cfg(IrcArena *arena, const IrcRegion *region);
// Sets `is_on_cycle`.
void irc_cfg_find_cycles(IrcArena *arena, const IrcCfg *cfg);
// Both blocks are reachable. A block dominates itself.
static inline bool irc_dominates(const IrcCfg *cfg, const IrcBlock *a, const IrcBlock *b) {
  return cfg->nodes[a->index].enter <= cfg->nodes[b->index].enter &&
         cfg->nodes[b->index].enter < cfg->nodes[a->index].leave;
}
// Erases the blocks that cannot be reached, and returns whether there were any. The snapshot stays valid.
bool irc_erase_unreachable_blocks(const IrcRegion *region);

#endif
