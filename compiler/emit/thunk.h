// What `irc run` calls in place of C's main, when it runs a function on data.
#ifndef IRC_EMIT_THUNK_H
#define IRC_EMIT_THUNK_H

#include "compiler/emit/emitter.h"

// Defines irc_run_entry(). The function is public, and takes and gives only numbers and memrefs of them.
void irc_define_thunk(IrcEmitter *e, const IrcOp *function);

#endif
