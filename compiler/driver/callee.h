// The functions that are called on data: by `irc run`, and through --thunks.
#ifndef IRC_DRIVER_CALLEE_H
#define IRC_DRIVER_CALLEE_H

#include "compiler/ir/op.h"

typedef struct {
  const char *name;  // Null if the module is a program, which C's main starts.
  // As the source has them, with the members of a tuple in its place. Each is a number, or a tensor or memref of them.
  IrcTypes arguments, results;
  IrcAttrs argument_names;   // Strings, which may be empty. Only for thunks, and none if an argument is a tuple.
  bool has_signed_integers;  // Whether its dialect says that an `iN` is signed, as StableHLO does.
} IrcCallee;

typedef IRC_LIST(IrcCallee) IrcCallees;

// Before any pass. `name` may be null, for @main or the only public function. Unless `has_data`, a program stays one.
IrcStatus irc_choose_callee(IrcContext *ctx, IrcOp *module, const char *name, bool has_data, IrcCallee *entry);
// After the last pass: gives the function, or null after an error.
IrcOp *irc_settle_callee(IrcContext *ctx, const IrcOp *module, IrcCallee *entry);

// The same two steps for all the public functions. The second drops those that take or give anything but data.
IrcCallees irc_public_callees(IrcContext *ctx, const IrcOp *module);
IrcOps irc_settle_callees(IrcContext *ctx, const IrcOp *module, IrcCallees *callees);

#endif
