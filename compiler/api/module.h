// Modules, as a context stores them.
#ifndef IRC_API_MODULE_H
#define IRC_API_MODULE_H

#include "compiler/api/handles.h"

// Makes `op` the module's outermost op, and takes its origin from the context.
void irc_set_module_op(irc_module *module, IrcOp *op);
irc_module *irc_empty_module(IrcContext *ctx, const char *name, IrcLoc loc);

#endif
