// Tarjan's strongly connected components, on the call graph with one more vertex for all the unknown callees.
#include "compiler/lower/memref/recursion.h"

#include "compiler/dialect/func_ops.h"

typedef struct Vertex Vertex;
typedef IRC_LIST(Vertex *) Vertices;

struct Vertex {
  Vertices callees;
  size_t next_callee;
  size_t order, lowest;  // Of its visit, from 1; and the least order that it reaches among the open vertices.
  bool is_open;          // Visited, but its component is not yet complete.
  IrcRecursion recursion;
};

static bool calls_unknown(const IrcContext *ctx, const IrcOp *function) {
  if (!irc_entry_block(function)) return true;
  if (!irc_may_have_op(ctx, IRC_OP_FUNC_CALL_INDIRECT)) return false;

  IRC_WALK(op, function) {
    if (op->id == IRC_OP_FUNC_CALL_INDIRECT) return true;
  }
  return false;
}

// The last is the unknown callee.
static Vertex *make_vertices(const IrcCallGraph *graph, IrcArena *arena) {
  Vertex *vertices = IRC_NEW_ARRAY(arena, Vertex, graph->nodes.count + 1), *unknown = &vertices[graph->nodes.count];
  IrcTable by_node = {.arena = arena};
  for (size_t i = 0; i < graph->nodes.count; i++) irc_map_put(&by_node, graph->nodes.items[i], &vertices[i]);

  for (size_t i = 0; i < graph->nodes.count; i++) {
    const IrcCallNode *node = graph->nodes.items[i];
    for (size_t j = 0; j < node->calls.count; j++)
      IRC_PUSH(arena, &vertices[i].callees, irc_map_get(&by_node, irc_callee_node(graph, node->calls.items[j])));
    if (calls_unknown(graph->ctx, node->function)) IRC_PUSH(arena, &vertices[i].callees, unknown);
    if (node->is_referenced) IRC_PUSH(arena, &unknown->callees, &vertices[i]);
  }
  return vertices;
}

static void close_component(Vertices *open, const Vertex *root) {
  bool has_others = IRC_LAST(*open) != root;
  for (Vertex *vertex = NULL; vertex != root;) {
    vertex = IRC_POP(open);
    vertex->is_open = false;
    if (has_others) vertex->recursion = IRC_RECURSIVE;
  }
}

// With its own stack, since a chain of calls may be as long as the input.
static void find_cycles(IrcArena *arena, Vertex *root, size_t *visited) {
  Vertices path = {0}, open = {0};
  IRC_PUSH(arena, &path, root);
  while (path.count) {
    Vertex *vertex = IRC_LAST(path);
    if (!vertex->order) {
      vertex->order = vertex->lowest = ++*visited;
      vertex->is_open = true;
      IRC_PUSH(arena, &open, vertex);
    }
    if (vertex->next_callee == vertex->callees.count) {
      path.count--;
      if (vertex->lowest == vertex->order) close_component(&open, vertex);
      continue;
    }

    // An edge to a new vertex is looked at again once that is finished.
    Vertex *callee = vertex->callees.items[vertex->next_callee];
    if (!callee->order) {
      IRC_PUSH(arena, &path, callee);
      continue;
    }
    vertex->next_callee++;
    if (callee == vertex) vertex->recursion = IRC_RECURSIVE;
    if (callee->is_open) vertex->lowest = irc_min(vertex->lowest, callee->lowest);
  }
}

static void mark_callees(IrcArena *arena, Vertices pending) {
  while (pending.count) {
    Vertices callees = IRC_POP(&pending)->callees;
    for (size_t i = 0; i < callees.count; i++) {
      if (callees.items[i]->recursion != IRC_NOT_IN_RECURSION) continue;
      callees.items[i]->recursion = IRC_CALLED_BY_RECURSION;
      IRC_PUSH(arena, &pending, callees.items[i]);
    }
  }
}

const IrcRecursion *irc_find_recursion(const IrcCallGraph *graph, IrcArena *arena) {
  size_t count = graph->nodes.count, visited = 0;
  Vertex *vertices = make_vertices(graph, arena);
  Vertices recursive = {0};
  for (size_t i = 0; i <= count; i++) {
    if (!vertices[i].order) find_cycles(arena, &vertices[i], &visited);
    if (vertices[i].recursion == IRC_RECURSIVE) IRC_PUSH(arena, &recursive, &vertices[i]);
  }
  mark_callees(arena, recursive);

  IrcRecursion *recursion = IRC_NEW_ARRAY(arena, IrcRecursion, count + 1);
  for (size_t i = 0; i < count; i++) recursion[i] = vertices[i].recursion;
  return recursion;
}
