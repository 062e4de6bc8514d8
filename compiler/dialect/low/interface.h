// What a host is told of a public function besides its type: the names of its results, and which arguments it updates.
#ifndef IRC_DIALECT_LOW_INTERFACE_H
#define IRC_DIALECT_LOW_INTERFACE_H

#include "compiler/ir/op.h"

// `names` has a string for each result.
void irc_set_result_names(IrcContext *ctx, IrcOp *function, IrcAttrs names);
// Empty if it has none.
IrcStr irc_result_name(const IrcOp *function, size_t result);

// A *donation* says what becomes of an argument under --in-place. It is the position of the result that the argument's
// buffer holds when the function returns, or one of these.
enum { IRC_NOT_DONATED = -2, IRC_HOLDS_NO_RESULT = -1 };

void irc_set_donations(IrcContext *ctx, IrcOp *function, IrcInts donations);
// One for each argument, or none at all if the function updates nothing.
IrcInts irc_donations_of(const IrcOp *function);

static inline bool irc_is_donated(const IrcOp *function, size_t argument) {
  IrcInts donations = irc_donations_of(function);
  return argument < donations.count && donations.items[argument] != IRC_NOT_DONATED;
}

// For each of its `count` results, whether an argument holds it. In the scratch arena.
const bool *irc_results_in_place(IrcContext *ctx, const IrcOp *function, size_t count);

#endif
