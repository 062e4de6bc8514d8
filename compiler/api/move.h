// Ops that change their place: to another block, out of every module, or out of existence.
#ifndef IRC_API_MOVE_H
#define IRC_API_MOVE_H

#include "compiler/api/handles.h"

// Whether the block can still be changed, and its values used.
bool irc_api_is_live(const IrcBlock *block);
// After edits, an op may name a value or a block that is not around it, which the verifier takes for granted.
// Gives the first such op in `root`, or null.
const IrcOp *irc_first_stray_op(const IrcOp *root);

#endif
