// The one question about memory, which a pass asks before it moves an op past another, hoists it, or merges two.
// The answers come from the rows' effects alone, and what is not known conflicts.
//
// Tensors are values, so an op on tensors has no place in this; lower/bufferize/borrows.c makes that true of those
// that stand for a memref. To drop an op, or run it where it would not have run, see ir/effects.h.
#ifndef IRC_ANALYSIS_CONFLICT_H
#define IRC_ANALYSIS_CONFLICT_H

#include "compiler/ir/effects.h"

// Whether no access may cross the op: it may stop the program, as an assertion that guards the access would, or
// order the accesses of several threads. A failed allocation guards nothing, and is not counted.
// Leaves out the ops in its regions.
bool irc_is_barrier(const IrcOp *op);

// Whether running the two ops in the other order could be noticed, counting the ops inside them.
bool irc_may_conflict(const IrcOp *a, const IrcOp *b);
// The same, for a caller that keeps the order of their accesses through the value `shared` by its own means.
bool irc_may_conflict_beside(const IrcOp *a, const IrcOp *b, const IrcValue *shared);

// For a pass that moves nothing, but relies on memory staying as it is. Both leave out the ops in the regions of `op`.
bool irc_may_write_buffer(const IrcOp *op, const IrcValue *buffer);
// `access` has the `access` trait.
bool irc_may_write_element(const IrcOp *op, const IrcOp *access);

#endif
