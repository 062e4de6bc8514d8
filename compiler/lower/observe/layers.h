// The rows of --report and --profile: the calls of kernels, and whatever else does real work between them.
#ifndef IRC_LOWER_OBSERVE_LAYERS_H
#define IRC_LOWER_OBSERVE_LAYERS_H

#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/low/layer.h"

typedef struct {
  IrcOp *op;
  const char *name, *source, *summary;
  int64_t work;         // IRC_DYNAMIC if it is not static, and 0 if it is not counted.
  IrcOp *dynamic_work;  // The call of IRC_DYNAMIC_WORK that gives it, or null.
} IrcRow;

typedef IRC_LIST(IrcRow) IrcRows;

// In the order of the module, and in the scratch arena. No row is inside another, or is called by one.
IrcRows irc_find_layers(const IrcCallGraph *graph, const IrcOp *module);

#endif
