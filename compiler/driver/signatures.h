// What --thunks tells a host in another language about the functions that it can call. docs/api.md has the format.
#ifndef IRC_DRIVER_SIGNATURES_H
#define IRC_DRIVER_SIGNATURES_H

#include "compiler/driver/callee.h"

// After the last pass. The callees, and their functions, are in the order of their thunks.
void irc_put_signatures(const IrcContext *ctx, IrcText *json, const IrcOp *module, IrcCallees callees,
                        IrcOps functions);

#endif
