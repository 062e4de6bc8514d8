// The arguments of regions that the rows do not describe.
#ifndef IRC_DIALECT_REGION_ARGUMENTS_H
#define IRC_DIALECT_REGION_ARGUMENTS_H

#include "compiler/ir/op.h"

// The types of those that come before the arguments of the op's flows, such as a loop's variable.
IrcTypes irc_leading_arguments(IrcContext *ctx, const IrcOp *op, size_t region);

#endif
