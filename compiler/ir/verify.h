// Checks a module: each op against its row, then dominance, symbols and each op's own hook.
#ifndef IRC_IR_VERIFY_H
#define IRC_IR_VERIFY_H

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/op.h"

// Stops at the first error.
IrcStatus irc_verify(IrcContext *ctx, IrcOp *module);
// That the module holds nothing of an earlier level.
IrcStatus irc_verify_level(IrcContext *ctx, const IrcOp *module, IrcLevel level);
// The checks that need only the op and its row.
IrcStatus irc_verify_row(IrcContext *ctx, IrcOp *op);
// Those of them that hold before its regions are filled.
IrcStatus irc_verify_outside(IrcContext *ctx, const IrcOp *op);

// For hooks: fails with "'op' op needs WHAT to be (expected), but got (actual)".
IrcStatus irc_expect_types(IrcContext *ctx, const IrcOp *op, const char *what, IrcValues actual, IrcTypes expected);
// Fails with "'op' op needs WHAT: expected N, got M".
IrcStatus irc_expect_count(IrcContext *ctx, const IrcOp *op, const char *what, size_t actual, size_t expected);
// That `dims`, which are the attribute `what`, are different dimensions below `rank`.
IrcStatus irc_verify_dims(IrcContext *ctx, const IrcOp *op, const char *what, IrcInts dims, size_t rank);
// The same, and that none is left out.
IrcStatus irc_verify_permutation(IrcContext *ctx, const IrcOp *op, const char *what, IrcInts dims, size_t rank);
// For a block that is not empty.
IrcStatus irc_verify_terminator(IrcContext *ctx, const IrcBlock *block);

#endif
