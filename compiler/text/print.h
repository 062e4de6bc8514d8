// Writes MLIR text that irc and mlir-opt read back as the same module.
#ifndef IRC_TEXT_PRINT_H
#define IRC_TEXT_PRINT_H

#include "compiler/ir/op.h"

// The module must be valid. This overwrites the `note` of every value.
void irc_print_module(IrcContext *ctx, IrcText *text, IrcOp *module, bool is_generic);
// One op of a module, with the names that its values have there, and no final newline. In generic form the module need
// not be valid, and may use values that it does not define.
void irc_print_one_op(IrcContext *ctx, IrcText *text, IrcOp *module, const IrcOp *op, bool is_generic);

#endif
