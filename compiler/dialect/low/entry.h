// An entry is what a public function becomes under --arena: `(inputs..., outputs..., workspace) -> ()`, with a
// pointer for each shaped input and for each output.
#ifndef IRC_DIALECT_LOW_ENTRY_H
#define IRC_DIALECT_LOW_ENTRY_H

#include "compiler/ir/op.h"

typedef struct {
  const IrcAttr *name;       // Of the public function. Null if the op is no entry.
  const IrcType *signature;  // Its type in the input, tensors and all.
  int64_t workspace_bytes, workspace_alignment;
} IrcEntry;

IrcEntry irc_entry_of(const IrcOp *function);
void irc_set_entry(IrcContext *ctx, IrcOp *function, IrcEntry entry);
// The name that a symbol had in the input. For an entry, it is that of its public function.
IrcStr irc_public_name(const IrcOp *symbol);
static inline bool irc_is_passed_by_address(const IrcType *input) {
  return irc_is_tensor(input) || irc_is_memref(input);
}

#endif
