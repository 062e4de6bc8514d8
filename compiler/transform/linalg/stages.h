// The generics on memrefs that run as one nest. A reduction takes with it the elementwise op that starts its sums, and
// the one that finishes them.
#ifndef IRC_TRANSFORM_LINALG_STAGES_H
#define IRC_TRANSFORM_LINALG_STAGES_H

#include "compiler/transform/linalg/nest.h"

typedef struct {
  IrcOp *start, *main, *finish;
  bool is_tested;  // Its operands may overlap. That is asked before any kernel's call lets their addresses escape.
  IrcPointBox hole;
} IrcStages;

// Moves the stages next to each other. `taken` has the ops that already belong to other reductions.
IrcStages irc_gather_stages(IrcContext *ctx, IrcOp *main, const IrcTable *taken);
IrcNest irc_nest_of_stages(IrcBuilder *b, IrcStages stages);
// Appends them to `generics`, in the order in which they run.
void irc_list_stages(IrcContext *ctx, IrcStages stages, IrcOps *generics);

// Whether the generic's body touches no memory itself.
bool irc_only_reads_operands(const IrcOp *generic);
bool irc_needs_overlap_test(const IrcOp *generic);
// The run-time test that no operands clash.
IrcValue *irc_build_overlap_test(IrcBuilder *b, const IrcOp *generic);

#endif
