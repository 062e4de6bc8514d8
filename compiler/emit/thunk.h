// Functions of one signature that call the module's own, for hosts that are not compiled against its header.
#ifndef IRC_EMIT_THUNK_H
#define IRC_EMIT_THUNK_H

#include "compiler/emit/emitter.h"

// Defines irc_run_entry(). The function is public, and takes and gives only numbers and memrefs of them.
void irc_define_thunk(IrcEmitter *e, const IrcOp *function);
// Defines irc_thunks, with an entry for each of these functions, which are of the same kind.
void irc_define_thunk_table(IrcEmitter *e, IrcOps functions);

#endif
