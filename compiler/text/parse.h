// Reads MLIR text.
#ifndef IRC_TEXT_PARSE_H
#define IRC_TEXT_PARSE_H

#include "compiler/ir/op.h"

// Gives the module, not yet verified, or null after an error. A context reads one source.
// `name` and `source` must outlive it, and a zero byte must follow `source`.
IrcOp *irc_parse(IrcContext *ctx, const char *name, IrcStr source);

#endif
