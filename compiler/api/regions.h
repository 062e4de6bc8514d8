// What a program that builds IR need not spell out about regions.
#ifndef IRC_API_REGIONS_H
#define IRC_API_REGIONS_H

#include "compiler/api/handles.h"

// Adds what custom syntax would leave out: blocks that must exist, terminators with no operands, and the bodies of
// named linalg ops.
IrcStatus irc_complete_regions(IrcContext *ctx, IrcOp *module);

#endif
