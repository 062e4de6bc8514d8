// A piece of a function as a function of its own, whose arguments are the values that it uses from outside.
#ifndef IRC_LOWER_CLOSURE_H
#define IRC_LOWER_CLOSURE_H

#include "compiler/ir/builder.h"

// A private function with one empty block, named after the one that `at` is in and `kind`. Until it is closed, its ops
// may use any value that `at` can.
IrcOp *irc_open_closure(const IrcBuilder *at, const char *kind);
// Gives it its arguments and its type, and returns what a call must pass, in the scratch arena.
IrcValues irc_close_closure(IrcContext *ctx, IrcOp *function, IrcTypes results);

// Whether a copy of the value's op gives the same value anywhere, on any thread.
bool irc_is_rematerializable(const IrcValue *value);

#endif
