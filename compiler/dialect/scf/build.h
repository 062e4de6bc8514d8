// Builds structured ops together with their blocks.
#ifndef IRC_DIALECT_SCF_BUILD_H
#define IRC_DIALECT_SCF_BUILD_H

#include "compiler/dialect/scf_ops.h"

// Each gives the op an empty block, sets *body to its end, and leaves the terminator to the caller.
IrcOp *irc_begin_for(IrcBuilder *b, IrcValue *lower, IrcValue *upper, IrcValue *step, IrcValues initial,
                     IrcBuilder *body);
IrcOp *irc_begin_if(IrcBuilder *b, IrcValue *condition, IrcTypes types, IrcBuilder *body);
// A builder at the end of a new block of `region`.
IrcBuilder irc_begin_block(const IrcBuilder *b, IrcRegion *region, IrcTypes argument_types);

// Builds complete loops from 0 to each of `sizes`, moves `b` inside the innermost, and returns their variables.
IrcValues irc_enter_loop_nest(IrcBuilder *b, IrcValues sizes);

#endif
