// Reads MLIR bytecode, and StableHLO's portable artifacts.
#ifndef IRC_BYTECODE_READ_H
#define IRC_BYTECODE_READ_H

#include "compiler/ir/op.h"

// As irc_parse(), but for bytecode as well as text. The location of an op in bytecode is its offset in the file.
IrcOp *irc_read_module(IrcContext *ctx, const char *name, IrcStr source);

#endif
