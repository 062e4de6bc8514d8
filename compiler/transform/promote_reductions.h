// promote-reductions, for a pass that knows more about its memrefs than the alias analysis does.
#ifndef IRC_TRANSFORM_PROMOTE_REDUCTIONS_H
#define IRC_TRANSFORM_PROMOTE_REDUCTIONS_H

#include "compiler/ir/op.h"

// For an scf.for whose only effects are loads and stores, of memrefs that do not overlap each other. The loop may move
// into a new scf.if.
void irc_promote_among_distinct_memrefs(IrcContext *ctx, IrcOp *loop);

#endif
