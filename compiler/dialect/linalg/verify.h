// The checks that the hooks of several linalg ops share.
#ifndef IRC_DIALECT_LINALG_VERIFY_H
#define IRC_DIALECT_LINALG_VERIFY_H

#include "compiler/ir/verify.h"

// That the op is on tensors or on memrefs, and has a result for each tensor in its second operand group.
IrcVerifyHook irc_verify_linalg_operands;
// That, and its maps, shapes and body. The attributes that its maps follow from must already be checked.
IrcVerifyHook irc_verify_structured;
// That `dims` are different dimensions, each below `rank`.
IrcStatus irc_verify_dims(IrcContext *ctx, const IrcOp *op, const char *what, IrcInts dims, size_t rank);
// The same, and that none is left out.
IrcStatus irc_verify_permutation(IrcContext *ctx, const IrcOp *op, const char *what, IrcInts dims, size_t rank);

#endif
