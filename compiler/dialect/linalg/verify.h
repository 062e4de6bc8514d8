// The checks that the hooks of several linalg ops share.
#ifndef IRC_DIALECT_LINALG_VERIFY_H
#define IRC_DIALECT_LINALG_VERIFY_H

#include "compiler/ir/verify.h"

// That the op is on tensors or on memrefs, and has a result for each tensor in its second operand group.
IrcVerifyHook irc_verify_linalg_operands;

#endif
