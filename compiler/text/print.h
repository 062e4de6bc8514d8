// Writes MLIR text that irc and mlir-opt read back as the same module.
#ifndef IRC_TEXT_PRINT_H
#define IRC_TEXT_PRINT_H

#include "compiler/ir/op.h"

// The module must be valid. This overwrites the `note` of every value.
void irc_print_module(IrcContext *ctx, IrcText *text, IrcOp *module, bool is_generic);

#endif
