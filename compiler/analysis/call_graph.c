#include "compiler/analysis/call_graph.h"

#include "compiler/dialect/low/low.h"
#include "compiler/ir/effects.h"

IrcCallNode *irc_node_of(const IrcCallGraph *graph, const IrcOp *function) {
  return irc_map_get(&graph->by_function, function);
}
IrcCallNode *irc_callee_node(const IrcCallGraph *graph, const IrcOp *call) {
  return irc_node_of(graph, irc_callee(graph->ctx, call));
}

bool irc_is_internal(const IrcCallNode *node) {
  const IrcOp *function = node->function;
  return irc_entry_block(function) && !irc_symbol_is_public(function) && !node->is_referenced &&
         !irc_dictionary_get(function->discardable, IRC_SIGNATURE_ATTR) &&
         !irc_dictionary_get(function->discardable, IRC_CONSTRUCTOR_ATTR) &&
         !irc_dictionary_get(function->discardable, IRC_C_INTERFACE_ATTR);
}

static IrcCallNode *node_for(IrcCallGraph *graph, IrcOp *function) {
  IrcCallNode *node = irc_node_of(graph, function);
  if (node) return node;
  node = IRC_NEW(graph->by_function.arena, IrcCallNode);
  node->function = function;
  irc_map_put(&graph->by_function, function, node);
  IRC_PUSH(graph->by_function.arena, &graph->nodes, node);
  return node;
}

static void record_op(IrcCallGraph *graph, IrcCallNode *current, IrcOp *op) {
  IrcArena *arena = graph->by_function.arena;
  if (irc_has_trait(op, IRC_TRAIT_CALL)) {
    IrcCallNode *callee = node_for(graph, irc_callee(graph->ctx, op));
    IRC_PUSH(arena, &callee->callers, op);
    IRC_PUSH(arena, &current->calls, op);
  } else {
    IrcOps symbols = {0};
    irc_referenced_symbols(graph->ctx, op, arena, &symbols);
    for (size_t i = 0; i < symbols.count; i++)
      if (irc_has_trait(symbols.items[i], IRC_TRAIT_FUNCTION)) node_for(graph, symbols.items[i])->is_referenced = true;
    if (op != current->function) current->own_effects |= irc_own_effects(op);
  }
  current->size++;
  current->has_loops = current->has_loops || irc_has_trait(op, IRC_TRAIT_LOOP);
}

// A depth-first search with its own stack, since a chain of calls may be as long as the input.
static void sort_callees_first(IrcCallGraph *graph, IrcArena *arena) {
  typedef struct {
    IrcCallNode *node;
    size_t next_call;
  } Visit;
  IRC_LIST(Visit) path = {0};
  IrcCallNode **sorted = IRC_NEW_ARRAY(arena, IrcCallNode *, graph->nodes.count);
  size_t count = 0;
  for (size_t root = 0; root < graph->nodes.count || path.count;) {
    Visit *top = path.count ? &IRC_LAST(path) : NULL;
    if (top && top->next_call == top->node->calls.count) {
      sorted[count++] = IRC_POP(&path).node;
      continue;
    }
    IrcCallNode *next =
        top ? irc_callee_node(graph, top->node->calls.items[top->next_call++]) : graph->nodes.items[root++];
    if (!next->flag) IRC_PUSH(arena, &path, (Visit){next, 0});
    next->flag = true;
  }
  graph->nodes.items = sorted;
  for (size_t i = 0; i < count; i++) sorted[i]->flag = false;
}

IrcCallGraph irc_call_graph(IrcContext *ctx, IrcArena *arena, IrcOp *module) {
  IrcCallGraph graph = {.ctx = ctx, .by_function = {.arena = arena}};
  IrcCallNode outside = {0};
  for (IrcOp *op = module; op;) {
    bool is_function = irc_has_trait(op, IRC_TRAIT_FUNCTION);
    IrcCallNode *current = is_function ? node_for(&graph, op) : &outside;
    record_op(&graph, current, op);
    if (is_function)
      IRC_WALK(inner, op) record_op(&graph, current, inner);
    op = (is_function ? irc_walk_past : irc_walk_next)(module, op);
  }
  for (size_t i = 0; i < outside.calls.count; i++)
    irc_callee_node(&graph, outside.calls.items[i])->is_referenced = true;
  sort_callees_first(&graph, arena);
  return graph;
}

void irc_flag_callers(const IrcCallGraph *graph, IrcArena *arena) {
  IRC_LIST(IrcCallNode *) pending = {0};
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i]->flag) IRC_PUSH(arena, &pending, graph->nodes.items[i]);
  while (pending.count) {
    IrcOps callers = IRC_POP(&pending)->callers;
    for (size_t i = 0; i < callers.count; i++) {
      IrcCallNode *caller = irc_node_of(graph, irc_enclosing(callers.items[i], IRC_TRAIT_FUNCTION));
      if (!caller || caller->flag) continue;
      caller->flag = true;
      IRC_PUSH(arena, &pending, caller);
    }
  }
}
