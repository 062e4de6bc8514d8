#include "compiler/ir/cfg.h"

static size_t successor_count(const IrcBlock *block) { return block->last ? block->last->successor_count : 0; }

// A block, as the depth-first search met it. Vertices lie in that order, so addresses compare as preorder numbers.
typedef struct Vertex Vertex;
struct Vertex {
  IrcBlock *block;
  Vertex *parent;
  size_t successors_left;  // Counting down makes first successors come first in reverse postorder.
  Vertex *semidominator, *dominator;
  Vertex *ancestor, *best;  // In the forest of those processed: a shortcut upwards, and the best vertex that it skips.
  Vertex *bucket, *next_in_bucket;  // The list of those whose semidominator this is.
};

typedef IRC_LIST(Vertex *) Vertices;

// Gives the postorder. The entry, which is last, points at the start of the preorder.
static Vertices search(IrcArena *arena, const IrcRegion *region) {
  size_t count = 0;
  IRC_FOR_BLOCKS(block, region) {
    block->index = IRC_UNREACHABLE;
    count++;
  }

  // The stack is the chain of parents from `top`, since a recursion could be as deep as the region is long.
  Vertex *unused = IRC_NEW_ARRAY(arena, Vertex, count), *top = NULL;
  Vertices postorder = {IRC_NEW_ARRAY(arena, Vertex *, count), 0, count};
  for (IrcBlock *block = region->first; block;) {
    if (block->index == IRC_UNREACHABLE) {
      block->index = 0;
      *unused = (Vertex){block, top, successor_count(block), .semidominator = unused, .best = unused};
      top = unused++;
    }
    for (; top && !top->successors_left; top = top->parent) IRC_PUSH(arena, &postorder, top);
    block = top ? top->block->last->successors[--top->successors_left] : NULL;
  }
  return postorder;
}

static IrcCfgNode *source_of(const IrcCfg *cfg, IrcEdge edge) { return &cfg->nodes[edge.branch->block->index]; }

// The vertex with the earliest semidominator on the way from `start` to its root, which is not counted.
static Vertex *best_above(IrcArena *arena, Vertices *path, Vertex *start) {
  for (Vertex *v = start; v->ancestor && v->ancestor->ancestor; v = v->ancestor) IRC_PUSH(arena, path, v);

  // Path compression, from the top down.
  while (path->count) {
    Vertex *v = IRC_POP(path);
    if (v->ancestor->best->semidominator < v->best->semidominator) v->best = v->ancestor->best;
    v->ancestor = v->ancestor->ancestor;
  }
  return start->best;
}

// An edge's source as a vertex. A block's index is its place in reverse postorder.
static Vertex *source_vertex(Vertices postorder, IrcEdge edge) {
  return postorder.items[postorder.count - 1 - edge.branch->block->index];
}

// Lengauer and Tarjan's algorithm. The iterative ones are shorter, but quadratic in long chains of loops.
static void find_dominators(IrcArena *arena, const IrcCfg *cfg, Vertices postorder) {
  Vertex *entry = IRC_LAST(postorder);
  Vertices path = {0};
  for (Vertex *v = entry + cfg->count - 1; v > entry; v--) {
    const IrcCfgNode *node = &cfg->nodes[v->block->index];
    for (size_t i = 0; i < node->incoming.count; i++) {
      Vertex *candidate = best_above(arena, &path, source_vertex(postorder, node->incoming.items[i]))->semidominator;
      if (candidate < v->semidominator) v->semidominator = candidate;
    }

    v->next_in_bucket = v->semidominator->bucket;
    v->semidominator->bucket = v;
    v->ancestor = v->parent;

    // Each vertex in the parent's bucket gets its dominator, or a vertex that has the same one.
    for (Vertex *w = v->parent->bucket; w; w = w->next_in_bucket) {
      Vertex *best = best_above(arena, &path, w);
      w->dominator = best->semidominator < w->semidominator ? best : v->parent;
    }
    v->parent->bucket = NULL;
  }

  // In preorder, that other vertex is finished first.
  for (Vertex *v = entry + 1; v < entry + cfg->count; v++) {
    if (v->dominator != v->semidominator) v->dominator = v->dominator->dominator;
    cfg->nodes[v->block->index].dominator = &cfg->nodes[v->dominator->block->index];
  }
}

// Numbers the dominator tree in preorder, so that dominance is a test of two ranges.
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
  Vertices order = search(arena, region);
  IrcCfg cfg = {IRC_NEW_ARRAY(arena, IrcCfgNode, order.count), order.count,
                IRC_NEW_ARRAY(arena, IrcCfgNode *, order.count)};
  for (size_t i = 0; i < cfg.count; i++) {
    cfg.nodes[i].block = order.items[cfg.count - 1 - i]->block;
    cfg.nodes[i].block->index = (uint32_t)i;
  }

  for (size_t i = 0; i < cfg.count; i++) {
    IrcOp *branch = cfg.nodes[i].block->last;
    for (size_t j = 0; j < successor_count(cfg.nodes[i].block); j++)
      IRC_PUSH(arena, &cfg.nodes[branch->successors[j]->index].incoming, (IrcEdge){branch, j});
  }

  if (cfg.count > 1) find_dominators(arena, &cfg, order);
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
        if (!*mark) {
          *mark = component[root];
          IRC_PUSH(arena, &pending, source);
        }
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
