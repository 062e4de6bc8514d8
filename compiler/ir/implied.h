// What custom syntax, and a program that builds IR, may leave out of an op's regions.
#ifndef IRC_IR_IMPLIED_H
#define IRC_IR_IMPLIED_H

#include "compiler/ir/op.h"

// Ends the block with a `def` of no operands, unless it has a terminator.
void irc_imply_terminator(IrcContext *ctx, IrcBlock *block, const IrcOpDef *def, IrcLoc loc);
// The first block of one of the op's regions. If there is none it is made, with the arguments that the op gives it.
IrcBlock *irc_imply_entry_block(IrcContext *ctx, const IrcOp *op, size_t region);
// Adds all that is implied in a module: blocks that must exist, terminators, and the bodies of named ops.
IrcStatus irc_complete_regions(IrcContext *ctx, IrcOp *module);

#endif
