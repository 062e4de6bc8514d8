// Who calls whom.
#ifndef IRC_ANALYSIS_CALL_GRAPH_H
#define IRC_ANALYSIS_CALL_GRAPH_H

#include "compiler/ir/symbol.h"

typedef struct IrcCallNode IrcCallNode;
struct IrcCallNode {
  IrcOp *function;
  IrcOps calls;        // The calls in its body.
  IrcOps callers;      // The calls of it.
  bool is_referenced;  // By something other than a call, such as func.constant.
  size_t size;         // In ops.
  bool has_loops;
  unsigned own_effects;  // Of its ops other than calls.
  bool flag;             // For the pass that built the graph.
};

// A snapshot: it is stale once calls are added or removed.
typedef struct {
  IrcContext *ctx;
  IRC_LIST(IrcCallNode *) nodes;  // Every function and declaration. Outside a recursion, callees come first.
  IrcTable by_function;
} IrcCallGraph;

IrcCallGraph irc_call_graph(IrcContext *ctx, IrcArena *arena, IrcOp *module);
IrcCallNode *irc_node_of(const IrcCallGraph *graph, const IrcOp *function);
IrcCallNode *irc_callee_node(const IrcCallGraph *graph, const IrcOp *call);
// Whether every use of the function is one of its `callers`, so that its signature may change.
bool irc_is_internal(const IrcCallNode *node);
// Sets `flag` on every function that calls, however indirectly, one that has it.
void irc_flag_callers(const IrcCallGraph *graph, IrcArena *arena);

#endif
