// From the loops of an op that makes new tensors to a linalg.generic.
#ifndef IRC_LOWER_LINALG_GENERALIZE_H
#define IRC_LOWER_LINALG_GENERALIZE_H

#include "compiler/ir/loop_space.h"
#include "compiler/rewrite/pass.h"

// The whole lowering of an op whose row has `loops`, and either `computes` or a meaning on scalars.
IrcLowering irc_lower_by_row;

// For an op whose body takes C to write. Begins a generic that updates `outputs`, and leaves its linalg.yield to the
// caller. Gives the element of each operand, or null where that is not indexed, and then of each output.
IrcValues irc_begin_loops(IrcBuilder *b, const IrcLoopSpace *space, IrcValues outputs, IrcBuilder *body);

#endif
